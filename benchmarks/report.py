"""How every benchmark prints its figures: Markdown tables, ready for docs/benchmarks.md."""

import time
from itertools import chain
from statistics import median


def table(title, header, rows):
    print(f"\n{title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)


def verdict(met):
    return "met" if met else "**missed**"


def seconds(work, repeats=3):
    """The median time of a few calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)

"""How long reading takes, how that grows with the games, and how soon a file past a limit is refused."""

import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd

import sportsreg_core as sr
from benchmarks import report
from sportsreg_core.games.reading import limits
from tests import shared_data


def games_file(games, teams=30):
    """Seasons of 1,500 games with a line and two stats a side, and no season or playoff column."""
    rng = np.random.default_rng(0)
    rounds = -(-games // (teams // 2))
    pairs = np.concatenate([rng.permutation(teams) for _ in range(rounds)]).reshape(-1, 2)[:games]
    season, day = np.divmod(np.arange(games) // (teams // 2), 100)
    line = rng.integers(-20, 21, games) / 2
    table = {
        "date": np.datetime64("1900-10-01") + (season * 365.25).astype(int) + 2 * day,
        "home": np.char.add("Team ", pairs[:, 0].astype(str)),
        "away": np.char.add("Team ", pairs[:, 1].astype(str)),
        "home_score": np.round(rng.normal(100 - line, 9)).astype(int),
        "away_score": np.round(rng.normal(100, 9, games)).astype(int),
        "line": line,
        **{
            f"{side}_{stat}": rng.normal(50, 9, games).round(2)
            for side in ("home", "away")
            for stat in ("pace", "luck")
        },
    }
    return "games.csv", pd.DataFrame(table).to_csv(index=False).encode()


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / limits.MEGABYTE


def growth():
    small, large = games_file(7_500), games_file(75_000)
    rows = []
    for name, measure in (("seconds", report.seconds), ("peak MB", peak_megabytes)):
        before, after = (measure(lambda file=file: sr.read_league(file)) for file in (small, large))
        rows.append(
            [
                name,
                f"{before:.2f}",
                f"{after:.2f}",
                f"{after / before:.1f}",
                report.verdict(after <= 12 * before),
            ]
        )
    report.table("Ten times the games", ["", "7,500", "75,000", "ratio", "at most 12"], rows)


def past_limits():
    header = b"season,date,home,away,home_score,away_score,notes\n"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(limits.MAX_UNPACKED_BYTES + 1))

    def teams(rows, count):
        return (
            header
            + "".join(
                f"2024,2024-01-05,H{n % count},A{n % count},1,2,{'x' * 60}\n" for n in range(rows)
            ).encode()
        )

    return {
        "50 MB": bytes(limits.MAX_BYTES + 1),
        "unpacks to": packed.getvalue(),
        "500,000 rows": teams(500_001, 10),
        "500 columns": (b"1," * 500 + b"1\n") * 49_000,
        "1,000 teams": teams(499_000, 501),
    }


def refusals():
    rows = []
    for limit, data in past_limits().items():

        def refuse(limit=limit, data=data):
            try:
                sr.read_league(("big", data))
            except sr.DataError as error:
                if limit in str(error):
                    return
            raise AssertionError(f"the limit of {limit} was not named")

        seconds = report.seconds(refuse)
        rows.append(
            [limit, f"{len(data) / limits.MEGABYTE:.1f}", f"{seconds:.2f}", report.verdict(seconds <= 2)]
        )
    report.table("Refusing a file past a limit", ["limit", "file's MB", "seconds", "within 2"], rows)


def real_files():
    nflverse = [shared_data.GAMES, *sorted(shared_data.STATS.glob("*.csv"))]
    sources = {
        f"nflverse, {len(nflverse)} files": nflverse,
        "NBA, 18 seasons": [shared_data.UPLOADS / "nba_2008-2025.csv"],
    }
    rows = [
        [
            name,
            f"{len(sr.read_league(*files).games):,}",
            f"{report.seconds(lambda files=files: sr.read_league(*files)):.2f}",
        ]
        for name, files in sources.items()
    ]
    report.table("Reading real files", ["files", "games", "seconds"], rows)


if __name__ == "__main__":
    real_files()
    growth()
    refusals()

"""What the commands share: the workspace, fresh leagues, tables, CSV files and exit codes."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import click
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.export import rounded, to_csv
from sportsreg_core.sources import Adapter, Snapshot, refresh_if_stale
from sportsreg_core.sources.download import refresh
from sportsreg_core.workspace import Workspace, open_home

PARTLY_DONE = 3
# A name from a file could otherwise steer the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
csv_option = click.option(
    "--csv", type=click.File("wb", lazy=True), help="Write the whole table here; - for stdout."
)


@dataclass
class Run:
    """One run of a command."""

    workspace: Workspace
    csv: BinaryIO | None = None
    failures: int = 0

    def say(self, text: object) -> None:
        """Print a result, or on stderr where a CSV has taken stdout."""
        click.echo(_CONTROL_CHARACTERS.sub(" ", str(text)), err=self.csv is not None and self.csv.name == "-")

    def warn(self, text: object, failed: bool = False) -> None:
        """Print on stderr. Something that `failed` also changes the exit code."""
        click.echo(_CONTROL_CHARACTERS.sub(" ", str(text)), err=True)
        self.failures += failed

    def show(self, table: pd.DataFrame, **formats: Callable[[Any], str]) -> None:
        """Print a table, with the columns that are named written by these functions."""
        written = {name: table[name].map(write) for name, write in formats.items()}
        self.say(table.assign(**written).to_string(index=False))

    def save(self, table: pd.DataFrame) -> None:
        """Write a table to the CSV file, if one was asked for."""
        if self.csv:
            self.csv.write(to_csv(rounded(table)))

    def fresh(self, adapter: Adapter, named: Collection[Adapter]) -> Snapshot | None:
        """A download, brought up to date. One that is missing or for personal use must be `named`."""
        snapshot = refresh_if_stale(adapter, asked=adapter in named)
        if snapshot is None and adapter in named:
            self.warn(f"{adapter.name}: downloading from {adapter.credit} ({adapter.terms}).")
            snapshot = refresh(adapter)
        if snapshot is None:
            return None
        if snapshot.problem:
            self.warn(snapshot.problem, failed=snapshot.stale)
        elif snapshot.stale:
            self.warn(
                f"{adapter.name} is from {snapshot.fetched:%d %b %Y}. It is refreshed only if you name it."
            )
        if snapshot.behind:
            self.warn(f"{adapter.name}: {snapshot.behind}")
        return snapshot


@contextmanager
def run(csv: BinaryIO | None = None) -> Iterator[Run]:
    """Open the workspace, and turn the core's errors into a message and an exit code."""
    workspace, notice = open_home()
    if workspace.path is None:
        raise click.ClickException(str(notice))
    current = Run(workspace, csv)
    if notice:
        current.warn(notice)
    try:
        yield current
    except SportsRegError as error:
        raise click.ClickException(_CONTROL_CHARACTERS.sub(" ", str(error))) from None
    if current.failures:
        raise click.exceptions.Exit(PARTLY_DONE)

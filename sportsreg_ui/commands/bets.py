"""`sportsreg bets`: the bet log."""

from functools import partial
from pathlib import Path
from typing import BinaryIO, get_args

import click

from sportsreg_core.betting.imports import ROLES
from sportsreg_core.betting.log import TrackRecord, judge_bets
from sportsreg_core.games.reading.choices import Order
from sportsreg_core.sources import adapter_for, offered
from sportsreg_core.words import count
from sportsreg_core.workspace import BetLog
from sportsreg_core.workspace.today import my_leagues
from sportsreg_ui.commands import terminal
from sportsreg_ui.text import number

_LATEST = 15
_ROLES = f"For the import. Roles: {', '.join(ROLES)}."
_COLUMNS = ["placed", "league", "matchup", "bet", "book", "stake", "result", "profit"]


def _roles(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in text for text in given):
        raise click.BadParameter("Write it as HEADER=ROLE, such as bet_amnt=stake.")
    return {header: role for header, _, role in (text.rpartition("=") for text in given)}


@click.command("bets", short_help="Grade, import and export your bets.")
@click.argument("names", nargs=-1, metavar="[LEAGUE]...")
@click.option("--import", "file", type=terminal.FILE, help="First add the bets in an export or a sheet.")
@click.option("--column", "columns", multiple=True, callback=_roles, metavar="HEADER=ROLE", help=_ROLES)
@click.option("--date-order", type=click.Choice(get_args(Order)), help="For the import, if it asks.")
@terminal.csv_option
def command(
    names: tuple[str, ...],
    file: Path | None,
    columns: dict[str, str],
    date_order: Order | None,
    csv: BinaryIO | None,
) -> None:
    """Refresh the leagues of your open bets and any that you name, grade the bets, and print your record.

    The CSV is the whole log, and can be imported again.
    """
    with terminal.run(csv) as run:
        log, named = BetLog(run.workspace), [adapter_for(name) for name in names]
        if file:
            imported = log.import_file(file, date_order, columns)
            run.say(f"{file.name}: {imported.saved}.")
            if imported.unused:
                run.warn(f"Columns not used: {', '.join(imported.unused)}.")
            for row in imported.unread:
                run.warn(row, failed=not imported.is_whole)
        waiting = {leg.league for bet in log.open_bets() for leg in bet.legs}
        wanted = [adapter for adapter in offered(hosted=False) if adapter in named or adapter.name in waiting]
        # Held here, so that each download is opened once.
        downloads = {adapter.name: run.fresh(adapter, named) for adapter in wanted}
        for name in (name for name, snapshot in downloads.items() if snapshot is None):
            run.warn(f'Open bets wait for {name} results. To get them: sportsreg bets "{name}"')
        _report(run, judge_bets(log.graded(*(my_leagues(run.workspace) if log.bets() else ()))))
        if csv:
            csv.write(log.to_csv())


def _report(run: terminal.Run, record: TrackRecord) -> None:
    if record.graded.empty:
        run.say("Your log has no bets. Add some in the app, or with --import.")
        return
    latest = record.graded.tail(_LATEST)[_COLUMNS].rename(columns=str.title)
    profit = partial(number, spec="+,.2f")
    run.show(latest, Placed="{:%d %b %Y}".format, Stake="{:,.2f}".format, Profit=profit)
    for bet, remark in record.open_bets.tail(_LATEST)[["bet", "remark"]].to_numpy():
        if remark:
            run.say(f"{bet}: {remark}")
    settled = count(len(record.graded) - len(record.open_bets), "settled bet")
    at_risk = f"{len(record.open_bets):,} open, with {record.at_risk:,.2f} at risk"
    run.say(f"\n{record.sentence}")
    run.say(f"With any promotions, the profit is {record.money:+,.2f} on {settled}; {at_risk}.")

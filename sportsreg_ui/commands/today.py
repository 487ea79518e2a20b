"""`sportsreg today`: the bets of all my leagues."""

from pathlib import Path
from typing import BinaryIO

import click
import pandas as pd

from sportsreg_core import League, SportsRegError, add_files
from sportsreg_core.betting.board import real_books
from sportsreg_core.betting.logged import league_key
from sportsreg_core.sources import Adapter, adapter_for, offered
from sportsreg_core.words import count, listed
from sportsreg_core.workspace import saved_staking
from sportsreg_core.workspace.today import due_for_prices, fetch_prices, my_leagues, today
from sportsreg_ui.commands import terminal
from sportsreg_ui.text import ev_text

_HEADINGS = {"league": "League", "start": "Starts", "name": "Bet", "book": "Book"}
_HEADINGS |= {"odds": "Price", "fair_odds": "Fair", "ev": "EV", "stake": "Stake"}


@click.command("today", short_help="Print the bets of all your leagues.")
@click.argument("names", nargs=-1, metavar="[LEAGUE]...")
@click.option("--fetch", is_flag=True, help="Get and save prices, at a cost in credits.")
@click.option("--model", "models", multiple=True, type=terminal.FILE, help="Your own lines for one league.")
@terminal.csv_option
def command(names: tuple[str, ...], fetch: bool, models: tuple[Path, ...], csv: BinaryIO | None) -> None:
    """Refresh your leagues, or just those named, and print the next seven days' bets.

    Books, bankroll and limit are those set in the app. The CSV has the best offer on every side.
    A model moves a price only if it has beaten the market.
    """
    with terminal.run(csv) as run:
        named = [adapter_for(name) for name in names]
        # Held here, so that each download is opened once.
        downloads = [run.fresh(adapter, named) for adapter in named or offered(hosted=False)]

        mine = _leagues(run, named)
        if not (mine or any(downloads)):
            raise SportsRegError("You have no leagues yet. Name one to get it, as in: sportsreg today NFL")
        if fetch:
            due = mine if named else due_for_prices(mine)
            if skipped := listed([league_key(league) for league in mine if league not in due]):
                run.warn(f"No prices were fetched for {skipped}: no game is listed within seven days.")
            for fetched in fetch_prices(due, workspace=run.workspace):
                run.warn(" ".join([f"{fetched.league}:", fetched.sentence, *fetched.notes]), fetched.failed)
            mine = _leagues(run, named)
        chosen = dict(_add_model(mine, file) for file in models)
        offers = today(mine, model=chosen or None, workspace=run.workspace)
        _report(run, offers)
        run.save(offers[offers["best"]].drop(columns=["mine", "best"]))


def _leagues(run: terminal.Run, named: list[Adapter]) -> list[League]:
    sports = {adapter.name for adapter in named}
    return [league for league in my_leagues(run.workspace) if not named or league.sport in sports]


def _add_model(leagues: list[League], file: Path) -> tuple[str, str]:
    """Add a file to the one league that it fits, and return that league's name and the model's."""
    fits, refusals = {}, []
    for place, league in enumerate(leagues):
        try:
            joined = add_files(league, file)
        except SportsRegError as error:
            refusals.append(f"{league_key(league)}: {error}")
            continue
        if added := [name for name in joined.models if name not in league.models]:
            fits[place] = joined, added
    if len(fits) != 1:
        how_many = "several of your leagues, so name one" if fits else "none of your leagues"
        raise SportsRegError("\n".join([f"{file.name} has lines for {how_many}.", *refusals]))
    [(place, (joined, added))] = fits.items()
    if len(added) > 1:
        raise SportsRegError(f"{file.name} holds several models ({', '.join(map(str, added))}). Keep one.")
    leagues[place] = joined
    return league_key(joined), str(added[0])


def _report(run: terminal.Run, offers: pd.DataFrame) -> None:
    for verdict in offers.attrs["notes"]:
        run.say(verdict)
    bets = offers[offers["stake"] > 0]
    if not offers["usable"].any():
        run.say("There are no current prices at your books for the next seven days. --fetch gets some.")
        return
    staked = f"{count(len(bets), 'bet')}, {bets['stake'].sum():,.2f} in all," if len(bets) else "No bet"
    run.say(f"{staked} among {count(len(offers), 'offer')} on {count(offers['game'].nunique(), 'game')}.")
    if books := listed(real_books(offers), 12):
        run.say(f"Prices of {_hour(offers['time'].max())} from {books}.")
    if len(bets):
        price, shown = saved_staking(run.workspace).price, bets[list(_HEADINGS)].rename(columns=_HEADINGS)
        run.show(shown, Starts=_hour, Price=price, Fair=price, EV=ev_text, Stake="{:,.2f}".format)


def _hour(time: pd.Timestamp) -> str:
    return f"{time.to_pydatetime().astimezone():%a %H:%M}"

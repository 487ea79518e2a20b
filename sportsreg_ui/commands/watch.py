"""`sportsreg watch`: closing prices for open bets."""

import time
from contextlib import suppress

import click

from sportsreg_core.errors import DataError
from sportsreg_core.games.clock import now
from sportsreg_core.sources import odds_api
from sportsreg_core.workspace.closes import CloseWatch
from sportsreg_ui.commands import terminal

_PAUSE = 60  # seconds; short, since a computer's sleep stretches it


@click.command("watch", short_help="Save closing prices for your open bets.")
@click.option("--credits", type=click.IntRange(1), default=30, show_default=True, help="The most to spend.")
def command(credits: int) -> None:
    """Save prices ten minutes before each game that you have an open bet on, until Ctrl+C.

    One fetch covers a league's games. It downloads no league, and stops once the budget is spent.
    """
    with terminal.run() as run, suppress(KeyboardInterrupt):
        # This call is free, and finds a wrong key now and not at the first kickoff.
        with suppress(odds_api.ServiceUnreachable):
            odds_api.call("sports", odds_api.own_key(), {})
        run.say(f"Watching your open bets, with a budget of {credits:,} credits. Stop with Ctrl+C.")
        watch = CloseWatch(run.workspace, credits)
        while True:
            try:
                for sentence in watch.look():
                    run.say(f"{now().astimezone():%a %H:%M} {sentence}")
            except DataError as error:  # such as a workspace that another program holds
                run.warn(error)
            time.sleep(_PAUSE)

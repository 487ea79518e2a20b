"""All of a bettor's leagues at once: fetching their prices, and one list of offers under one bankroll."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

import pandas as pd

from sportsreg_core.betting.board import offer_table, open_board
from sportsreg_core.betting.board.backing import Model, judged
from sportsreg_core.betting.board.weeks import coming_period
from sportsreg_core.betting.logged import league_key
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import TYPED_BOOK, UNNAMED_BOOK, NewPrices, read_reply
from sportsreg_core.games.clock import now
from sportsreg_core.games.league import League, check_league
from sportsreg_core.lines import Forecast, model_names, score_models
from sportsreg_core.sources import latest, odds_api, offered
from sportsreg_core.workspace.bets import BetLog
from sportsreg_core.workspace.database import Workspace
from sportsreg_core.workspace.home import open_home
from sportsreg_core.workspace.leagues import SavedLeagues
from sportsreg_core.workspace.quotes import SavedQuotes
from sportsreg_core.workspace.settings import saved_staking

SOON = timedelta(days=7)


class Fetched(NamedTuple):
    """How one league's fetch ended."""

    league: str
    sentence: str
    credits: int = 0
    failed: bool = False
    notes: tuple[str, ...] = ()
    """What was left out, and why."""


def my_leagues(workspace: Workspace | None = None, hosted: bool = False) -> list[League]:
    """The downloaded and saved leagues, with their saved prices. Of two copies, the later one stands."""
    workspace = workspace or open_home()[0]
    downloads = {each.title: snapshot.league for each in offered(hosted) if (snapshot := latest(each))}
    copies, saved = list(downloads.values()), SavedLeagues(workspace)
    for own in saved.all():
        # One whose files cannot be read says so when it is chosen.
        with suppress(SportsRegError):
            copies.append(saved.read(own, downloads.get(own.base or "")))
    dated = [league for league in copies if league.games["date"].notna().any()]
    dated.sort(key=lambda league: league.games["date"].max())
    newest = {league_key(league): league for league in dated}
    return [SavedQuotes(workspace).onto(newest[name]) for name in sorted(newest)]


def today(
    leagues: Sequence[League] | None = None,
    *,
    books: Collection[str] | None = None,
    bankroll: float | None = None,
    model: Model | Mapping[str, Model] | None = None,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """The next seven days' offers in these leagues, or in all of yours, as `shop` gives them.

    Books, bankroll and limit are those saved in the app, unless given, and logged bets count as made. A
    `model` is for the leagues whose games or columns it names; or give one for each league's name.

    >>> import sportsreg_core as sr
    >>> offers = sr.today([sr.load_sample()])
    >>> list(offers.loc[offers["stake"] > 0, ["league", "name", "book", "odds", "ev", "stake"]])
    ['league', 'name', 'book', 'odds', 'ev', 'stake']
    """
    workspace = workspace or open_home()[0]
    leagues, saved = my_leagues(workspace) if leagues is None else leagues, saved_staking(workspace)
    log, models = BetLog(workspace), _by_league(model, leagues)
    staking = replace(
        saved,
        books=saved.books if books is None else books,
        bankroll=saved.bankroll if bankroll is None else bankroll,
        staked=log.staked_this_week(),
    )
    boards, confirmed, logged = [], SavedQuotes(workspace).confirmed(), log.open_bets()
    for league in leagues:
        period = coming_period(league, pd.Timestamp(now()), SOON)
        if len(period.games):
            scores = score_models(league)
            view = judged(league, period.games, scores, models.get(league_key(league)))
            boards.append(open_board(league, period, scores, staking, view, confirmed, logged))
    return offer_table(boards, staking)


def _by_league(model: Model | Mapping[str, Model] | None, leagues: Sequence[League]) -> Mapping[str, Model]:
    """Each league's model, by its name. One that fits no league is an error, and not a board without it."""
    for league in leagues:
        check_league(league)
    if model is None:
        return {}
    names = [league_key(league) for league in leagues]
    if not isinstance(model, Mapping):
        model = {league_key(league): model for league in leagues if _is_for(model, league)}
    if not model or not set(model) <= set(names):
        raise SportsRegError(f"That model is for none of these leagues: {', '.join(names)}.")
    return model


def _is_for(model: Model, league: League) -> bool:
    if isinstance(model, str):
        return model in model_names(league)
    return bool(Forecast.of(model).values.index.isin(league.games.index).mean() > 0.5)


def due_for_prices(leagues: Sequence[League]) -> list[League]:
    """Those of the leagues that the odds service covers, and that have a game in the next seven days."""
    known = [league for league in leagues if league.rules.odds_key and not league.simulated]
    return [each for each in known if (each.open_at(now()) & (each.likely_starts < now() + SOON)).any()]


def fetch_prices(
    leagues: Sequence[League] | None = None,
    key: str | None = None,
    *,
    request: odds_api.OddsRequest | None = None,
    workspace: Workspace | None = None,
) -> list[Fetched]:
    """Fetch and save the prices of these leagues, or of all yours that are `due_for_prices`.

    By default the key is ODDS_API_KEY and the books are yours. One league's failure does not stop the rest.

    >>> import sportsreg_core as sr
    >>> [fetched.failed for fetched in sr.fetch_prices([sr.load_sample()], key="")]
    [True]
    """
    workspace, key = workspace or open_home()[0], odds_api.own_key() if key is None else key
    request, results = request or odds_api.OddsRequest.covering(saved_staking(workspace).books), []
    for league in due_for_prices(my_leagues(workspace)) if leagues is None else leagues:
        name, cost = league_key(league), 0
        try:
            reply = odds_api.request_odds(odds_api.odds_key(league), key, request)
            cost = request.cost if reply.cost is None else reply.cost
            prices = read_reply(league, odds_api.NAME, reply.content)
            SavedQuotes(workspace).save(prices)
            results.append(Fetched(name, f"{prices.summary} {reply.quota}".strip(), cost, notes=prices.notes))
        except SportsRegError as error:
            results.append(Fetched(name, f"{error} The prices in hand are kept.", cost, failed=True))
    return results


def save_prices(league: League, workspace: Workspace | None = None) -> None:
    """Keep the books' prices that `fetch_odds` or `add_files` put on a league, for the app and for `today`.

    >>> import sportsreg_core as sr
    >>> sr.save_prices(sr.load_sample())  # or sr.fetch_odds(sr.download("NFL"))
    """
    check_league(league)
    quotes = league.quotes[~league.quotes["book"].isin([UNNAMED_BOOK, TYPED_BOOK])].dropna(subset="time")
    if len(quotes):
        SavedQuotes(workspace or open_home()[0]).save(NewPrices(league, quotes))

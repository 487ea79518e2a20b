"""The board's offers and stakes as one table, for scripts."""

from collections.abc import Collection, Sequence
from datetime import datetime

import pandas as pd

from sportsreg_core.betting.board.backing import Model, judged
from sportsreg_core.betting.board.board import SIDE, Board, open_board
from sportsreg_core.betting.board.holds import BASIS_WORDS
from sportsreg_core.betting.board.offer import offers_in
from sportsreg_core.betting.board.weeks import coming_period, pricing_time
from sportsreg_core.betting.staking import Staking, size_stakes
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.clock import as_utc, now
from sportsreg_core.games.league import League, check_league
from sportsreg_core.lines import score_models
from sportsreg_core.margins import ScoreModels

COLUMNS = [
    "league", "game", "start", "home", "away", "name", "market", "side", "line", "three_way", "book", "time",
    "odds", "win", "push", "fair_odds", "least_odds", "ev", "kelly", "stake", "mine", "usable", "best",
    "made", "books", "basis", "priced_from", "held", "simulated",
]  # fmt: skip


def shop(
    league: League,
    *,
    books: Collection[str] = (),
    model: Model | None = None,
    bankroll: float = Staking.bankroll,
    fraction: float = Staking.fraction,
    back_anyway: bool = False,
    at: datetime | str | None = None,
    models: ScoreModels | None = None,
) -> pd.DataFrame:
    """The latest offers on games to come, at your `books` or else at all, with the board's `stake` on each.

    Beside the columns of `league.quotes` come `win`, `push`, `fair_odds`, `ev`, and the `kelly` share of that
    bet alone. `held` says why an offer has none whatever its EV. Every book helps to set the fair price. A
    `model`, as `fit_blend` takes it, moves that price only if it has beaten the market or you `back_anyway`;
    `attrs["notes"]` has the verdict. The time is now or, if all the games have started, the newest quote's.

    >>> import sportsreg_core as sr
    >>> offers = sr.shop(sr.simulate_league(seed=1), bankroll=2000)
    >>> bets = offers[offers["stake"] > 0]
    >>> bool(len(offers) > len(bets) and (bets["ev"] > 0).all())
    True
    """
    check_league(league)
    staking, models = Staking(bankroll, fraction, books=books), models or score_models(league)
    period = coming_period(league, pricing_time(league, now())[0] if at is None else as_utc(at))
    view = judged(league, period.games, models, model, back_anyway)
    board = open_board(league, period, models, staking, view)
    if board.books and not board.my_books:
        raise SportsRegError(f"None of those books has prices here: choose from {', '.join(board.books)}.")
    return offer_table([board], staking)


def offer_table(boards: Sequence[Board], staking: Staking) -> pd.DataFrame:
    """The offers at the bettor's books, the best EV first. Their stakes share one bankroll and one limit."""
    tables = [described(board, board.offers[board.offers["mine"]]) for board in boards if len(board.offers)]
    if tables:
        offers = pd.concat(tables).sort_values("ev", ascending=False, kind="stable", ignore_index=True)
        offers = offers.assign(stake=size_stakes(offers, staking))[COLUMNS]
    else:
        kinds = dict.fromkeys(("mine", "usable", "best", "made"), bool) | {"ev": float, "stake": float}
        offers = pd.DataFrame(columns=COLUMNS).astype(kinds)
    with_verdict = [board for board in boards if board.model.verdict]
    offers.attrs["notes"] = [f"{board.league.name}: {board.model.verdict}" for board in with_verdict]
    return offers


def described(board: Board, offers: pd.DataFrame) -> pd.DataFrame:
    """Some of a board's offers, with what it takes to read or log each without the board."""
    bets = offers.groupby([*SIDE, "line"], dropna=False, sort=False)
    names = pd.Series([board.name(offer) for offer in offers_in(bets.head(1))], dtype="str")
    return offers.join(board.period.games[["start", "home", "away"]], "game").assign(
        name=names.to_numpy()[bets.ngroup()],
        priced_from=offers["basis"].map(BASIS_WORDS),
        simulated=board.league.simulated,
    )

"""The audit: things that are true of any real league, checked on every upload and download.

`check_results` and `check_prices` say what they find. `audit` acts on that for a league, and the file reader
for a file, where it can name rows and ask.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import log
from typing import Any, Literal

import numpy as np
import pandas as pd
from rapidfuzz.fuzz import ratio

from sportsreg_core.errors import DataError
from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import game_positions, group_offers
from sportsreg_core.games.sports import Sport
from sportsreg_core.games.teams import are_twins, likeness, squash
from sportsreg_core.stats.estimate import Bools, Floats, Ints
from sportsreg_core.words import listed

Facts = Mapping[str, Any]
"""Arrays with an entry a game: season, day (a number), home, away, home_score and away_score at least."""

# How many times likelier the data must be with a correlation than with none, for its sign to be believed.
_DECISIVE = 200
# What the chances of a market's sides may add up to. The best prices of several books can be under 1.
_BOOK = (0.9, 1.3)
# Fewer games than this say nothing about what is usual.
_ENOUGH = 12
# In days: how far from the games around it a date stands out, and is in the wrong year.
_WEEKS_OFF, _YEAR_OFF = 24, 330
UNMIRRORED = "the two teams' spreads are not each other's opposites. Check their signs."


@dataclass(frozen=True)
class Finding:
    """A failed check, with the positions of the games or quotes that fail it.

    They are to be set `aside`, or `kept` and named. The other kinds need a decision: `same_score` in every
    game, `twins` among the names, or prices `swapped` between the teams.
    """

    kind: Literal["aside", "kept", "same_score", "twins", "swapped"]
    text: str
    where: Ints
    twins: Mapping[str, str] = field(default_factory=dict)


def audit(league: League) -> League:
    """The league without the games and quotes that cannot be right, and with a note that names each.

    Raises `DataError` if no result can be trusted.
    """
    if league.games.empty:
        return league
    sport, notes = league.rules, list(league.notes)
    dropped: list[int] = []
    for finding in check_results(facts_of(league), sport, whole=not league.logged_teams):
        if finding.kind == "same_score" and len(finding.where) == len(league.played):
            raise DataError(f"{league.name}: {finding.text} The source is broken; try again later.")
        aside = finding.kind in ("aside", "same_score")
        notes.append(_named(league.games.index[finding.where], finding.text, aside))
        dropped += finding.where.tolist() * aside
    league = league.without(league.games.index[dropped]) if dropped else league

    quotes, dropped = league.quotes, []
    by_position = quotes.assign(game=game_positions(league.games, quotes["game"]))
    for finding in check_prices(facts_of(league), by_position, sport):
        aside = finding.kind != "kept"
        notes.append(_named(pd.Index(quotes["game"].iloc[finding.where].unique()), finding.text, aside))
        dropped += finding.where.tolist() * aside
    league = league.with_quotes(quotes.drop(quotes.index[dropped])) if dropped else league
    return replace(league, notes=tuple(dict.fromkeys(notes)))


def facts_of(league: League) -> dict[str, Any]:
    """A league's games as the checks take them."""
    games = league.games
    facts = {
        str(name): column.to_numpy(object if column.dtype == "str" else float)
        for name, column in games.drop(columns=["date", "slate"]).items()
    }
    return facts | {"day": (games["date"] - pd.Timestamp(0)).dt.days.to_numpy(float)}


def _named(ids: "pd.Index[str]", text: str, aside: bool) -> str:
    return f"{listed(ids, 3)}: {text}{' Set aside.' if aside else ''}"


def check_results(games: Facts, sport: Sport, *, whole: bool = True) -> Iterator[Finding]:
    """What is wrong with games, in the order given. A few teams' logs are not `whole`."""
    scores = np.column_stack([games["home_score"], games["away_score"]])
    scores[games["forfeit"] == 1] = np.nan
    ties_are_over = np.nan_to_num(games["season"], nan=9999) > sport.last_tie
    impossible_tie = ties_are_over & (scores[:, 0] == scores[:, 1])
    stray, out_of_place = _odd_dates(games)
    checks: list[tuple[Literal["aside", "kept"], str, Bools]] = [
        ("aside", "the date is far outside the season of the games around it. Correct it.", stray),
        ("kept", "the date is weeks from those of the games around it. Check it.", out_of_place & ~stray),
        ("aside", "a score is out of scale with all the others.", _out_of_scale(scores)),
        ("aside", "the game is listed twice.", _listed_twice(games, sport)),
        ("kept", f"{sport.name} games cannot end in a tie. It was kept.", impossible_tie),
    ]
    yield from (Finding(kind, text, np.flatnonzero(fails)) for kind, text, fails in checks if fails.any())
    seasons = np.nan_to_num(games["season"])
    for season in np.unique(seasons) if whole else ():
        at = np.flatnonzero(seasons == season)
        played = at[~np.isnan(scores[at, 0])]
        if len(played) >= _ENOUGH and (scores[played] == scores[played[0]]).all():
            home, away = scores[played[0]]
            yield Finding("same_score", f"every game has one score, {home:g}-{away:g}.", played)
        if len(played):
            yield from _check_teams(games, at)


def _odd_dates(games: Facts) -> tuple[Bools, Bools]:
    """The dates that can only be slips; and those that may be, or may be of games that were put off."""
    # A run of games on one day has one date, which may have been typed once.
    dated = pd.DataFrame({"day": games["day"], "season": games["season"]}, dtype=float).dropna(subset="day")
    run = dated["day"].diff().ne(0).cumsum() - 1
    runs = dated.groupby(run).first()
    days: pd.Series[Any] = runs["day"]
    stray, odd = np.zeros((2, len(games["day"])), bool)
    if len(days) < 4 or len(dated) < 6:
        return stray, odd
    # The days to the nearest other game. The first day of a season that is named may be its only one.
    in_time, seasons = days.sort_values(), runs["season"]
    alone = pd.concat([in_time.diff(), -in_time.diff(-1)], axis=1).min(axis=1).sort_index()
    alone = alone.where(seasons.isna() | seasons.duplicated(keep=False), 0)
    # In a list that is in order, the days by which a game lies outside the two around it.
    steps = np.sign(np.diff(days))
    ordered = days * np.sign(steps.sum()) * (abs(steps.sum()) >= 0.8 * len(steps) - 2)
    early, late = ordered.shift(1) - ordered, ordered - ordered.shift(-1)
    too_early = np.minimum(early, -late.fillna(ordered.diff(2)))
    off = pd.Series(np.fmax(too_early, np.minimum(late, -early.fillna(-ordered.diff(-2)))))

    slips = (off > _YEAR_OFF) | ((days - days.groupby(seasons).transform("median")).abs() > _YEAR_OFF)
    # Where many dates stand out, that is how the league plays.
    few, lonely = max(1, len(days) // 10), alone.index[alone > 2 * _WEEKS_OFF]
    for at in lonely if len(lonely) <= few + 1 else ():
        day = np.datetime64(int(days[at]), "D").item()
        swapped = np.datetime64(f"{day.year:04}-{day.day:02}-{day.month:02}" if day.day <= 12 else "NaT")
        fits_swapped = (days.reindex([at - 1, at + 1]) - swapped.astype(float)).abs().min() <= 14
        slips[at] |= fits_swapped or off[at] > 2 * _WEEKS_OFF or alone[at] > _YEAR_OFF
    suspects = (off > _WEEKS_OFF) | (alone > 2 * _WEEKS_OFF)
    stray[dated.index] = (slips & (slips.sum() <= few))[run]
    odd[dated.index] = (suspects & (suspects.sum() <= few + 1))[run]
    # A whole season of one day, such as a tournament, is no slip.
    return stray & (stray.mean() <= 0.2), odd


def _out_of_scale(scores: Floats) -> Bools:
    known = scores[~np.isnan(scores)]
    if len(known) < 2 * _ENOUGH:
        return np.zeros(len(scores), bool)
    low, middle, high = np.quantile(known, [0.1, 0.5, 0.9])
    # Only in a sport such as basketball can a score be too low.
    floor = middle / 4 if middle >= 40 and low >= 0.7 * middle else -np.inf
    return np.asarray(((scores > 4 * high + 20) | (scores < floor)).any(axis=1))


def _listed_twice(games: Facts, sport: Sport) -> Bools:
    """Only where teams never meet twice in a day can a repeat be told from a doubleheader."""
    known = ~np.isnan(games["day"] + games["home_score"])
    if not sport.name or sport.doubleheaders or not known.any():
        return np.zeros(len(known), bool)
    rows = pd.DataFrame({name: games[name] for name in ("day", "home", "away", "home_score", "away_score")})
    return np.asarray(known & rows.duplicated())


def _check_teams(games: Facts, at: Ints) -> Iterator[Finding]:
    """In one season, teams play about equally often, and no two names are one team's."""
    codes, names = pd.factorize(np.r_[games["home"][at], games["away"][at]])
    counts, sides = np.bincount(codes), codes.reshape(2, -1)
    usual = np.median(counts[codes])
    if usual < 2:
        return
    odd = np.flatnonzero((counts <= max(1, usual / 5)) | (counts >= 1.9 * usual + 2))
    # Many rare names are visitors from another division. One or two are more likely cut short or misspelt.
    odd = odd if len(odd) <= 2 else odd[:0]
    teams, rarer_teams = range(len(names)), np.flatnonzero(counts < 0.75 * usual).tolist()
    pairs = [(rare, team) for rare in rarer_teams for team in teams if are_twins(names[rare], names[team])]
    pairs += [(rare, team) for rare in odd.tolist() for team in teams if _is_like(names[rare], names[team])]
    twins: dict[str, str] = {}
    named = np.zeros(len(at), bool)
    for rare, common in pairs:
        own, other = ((sides == team).any(axis=0) for team in (rare, common))
        clash = (own & other).any() or np.isin(games["day"][at][own], games["day"][at][other]).any()
        rarer = (counts[rare], rare) < (counts[common], common)
        if rarer and not clash and (own | other).sum() <= 1.3 * usual + 1:
            twins.setdefault(names[rare], names[common])
            named |= own
    if twins:
        listing = "; ".join(f'"{rare}" and "{common}"' for rare, common in twins.items())
        yield Finding("twins", f"these names may be one team's: {listing}.", at[named], twins)
    elif usual >= 3 and np.mean(np.abs(counts - usual) <= max(1, usual / 3)) >= 0.7:
        for team in odd:
            text = f'"{names[team]}" is in {counts[team]} of the games, and most teams in {usual:.0f}.'
            yield Finding("kept", f"{text} Check it.", at[(sides == team).any(axis=0)])


def _is_like(name: str, team: str) -> bool:
    return squash(team).startswith(squash(name)) or likeness(name, team) > 0.6 or ratio(name, team) > 83


def check_prices(games: Facts, quotes: pd.DataFrame, sport: Sport) -> Iterator[Finding]:
    """What is wrong with quotes, whose `game` is a position among the games."""
    if quotes.empty:
        return
    offer, offers = group_offers(quotes, by_time=True)
    game, number = offers["game"], offers["number"]
    first, second, draw = 1 / offers["odds"]
    spread, moneyline, total = (offers["market"] == at for at in range(3))
    book, tilt = first + second + np.nan_to_num(draw), (first - second) / (first + second)
    results = (games["home_score"] - games["away_score"])[game]

    def found(kind: Literal["aside", "kept", "swapped"], text: str, fails: Bools) -> list[Finding]:
        return [Finding(kind, text, np.flatnonzero(fails[offer]))] if fails.any() else []

    unsound = (book < _BOOK[0]) | (book > _BOOK[1])
    drawless = unsound & moneyline & np.isnan(draw) & (book > 0.55) & (book < 1)
    drawless &= drawless.sum() > moneyline.sum() / 2
    text = "the moneylines add up to well under 100%, so the draw's seems to be missing."
    yield from found("aside", text, drawless)
    yield from found("aside", "the prices do not add up to a little over 100%.", unsound & ~drawless)

    # Each team has one line at a book, yet both get points, or both give them.
    lone, moment = spread & (np.isnan(first) != np.isnan(second)), offers["moment"]
    is_pair = (np.bincount(moment, spread) == 2) & (np.bincount(moment, lone & np.isnan(first)) == 1)
    opposite = np.bincount(moment, lone * np.sign(number)) == 0
    yield from found("aside", UNMIRRORED, lone & (number != 0) & (is_pair & opposite)[moment])

    favour = np.where(moneyline & (~unsound | drawless), tilt, np.nan)
    swapped = np.zeros(len(game), bool)
    for name in np.unique(offers["book"][moneyline]):
        own = moneyline & (offers["book"] == name)
        swapped |= own & (direction_shown(favour[own], results[own]) < 0)
    yield from found("swapped", "the prices run against the results: home and away may be swapped.", swapped)

    # An alternate line, with prices far from even, may lie anywhere.
    main = ~(np.abs(tilt) > 0.2)
    odd = _odd_totals(number, total & main, games["season"][game])
    yield from found("aside", "the total is out of scale with the others.", odd)
    if sport.fixed_handicap:
        return
    by_moment = np.full(len(game), np.nan)
    by_moment[offers["moment"][moneyline & ~swapped]] = favour[moneyline & ~swapped]
    favour = by_moment[offers["moment"]]
    clear = spread & main & (np.abs(favour) > 0.2) & (np.abs(number) >= 0.15 * (sport.margin_sd or 3))
    opposed = clear & (favour * number < 0)
    if direction_shown(number[spread], results[spread]) < 0 or opposed.sum() > max(3, clear.sum() / 2):
        text = "the spreads run against the results or the moneylines. Check their sign."
        yield from found("kept", text, spread)
    else:
        yield from found("aside", "the spread favours one team and the moneyline the other.", opposed)


def _odd_totals(numbers: Floats, is_total: Bools, seasons: Floats) -> Bools:
    """A half's total among whole games', say."""
    odd = np.zeros(len(numbers), bool)
    for season in np.unique(seasons[is_total]):
        at = np.flatnonzero(is_total & (seasons == season))
        usual = np.median(numbers[at])
        off = np.abs(numbers[at] - usual)
        far = (numbers[at] < 0.6 * usual) | (numbers[at] > 1.8 * usual)
        odd[at] = far & (off > max(4, 6.5 * np.median(off))) & (len(at) >= 6)
    return odd


def direction_shown(values: Floats, reference: Floats) -> int:
    """1 or -1 if the two clearly move together or against each other, else 0.

    The likelihood ratio of a line through the origin against no relation is (1 - r^2)^(-(n - 1) / 2).
    """
    both = ~np.isnan(values + reference) & (values != 0)
    x, y = values[both], reference[both]
    if len(x) < 4 or not y.any():
        return 0
    r = float(x @ y / np.sqrt((x @ x) * (y @ y)))
    return int(np.sign(r)) if -(len(x) - 1) / 2 * log(max(1 - r**2, 1e-12)) > log(_DECISIVE) else 0

"""The only way from text to a game and a selection, such as "Lakers +5.5" on 3 March.

A wrong match would price or grade a bet by another game, so a pick with a word left over, or one that could
mean two things, raises an error that says why.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import isnan

import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League, known_sports
from sportsreg_core.games.clock import as_utc, now
from sportsreg_core.games.matching.schedule import IN_PLAY, games_near, schedule_of
from sportsreg_core.games.matching.teams import likeliest_teams, listed_teams, teams_in
from sportsreg_core.games.teams import is_place, squash, team_name
from sportsreg_core.prices import Selection
from sportsreg_core.prices.bet_text import NotUnderstood, TypedBet, parse_bet
from sportsreg_core.prices.checks import check_kind
from sportsreg_core.words import listed

# A team's own total is seldom hung this far above the score that is expected of it.
_FAR_ABOVE = 2.25


@dataclass(frozen=True)
class Pick:
    """A bet on one game of a league, with the price and the promotion that were typed with it."""

    league: League
    game: str
    selection: Selection
    odds: float | None = None
    """Decimal, before any boost."""
    price: str = ""
    bonus: bool = False
    boost: float = 0.0

    @property
    def name(self) -> str:
        """The selection as a sportsbook prints it."""
        return self.selection.name(*self.league.teams_of(self.game))

    @property
    def team(self) -> str:
        """The team that the bet is about; empty for a bet on the game as a whole."""
        home, away = self.league.teams_of(self.game)
        return {"home": home, "away": away, None: ""}[self.selection.team]

    def __str__(self) -> str:
        home, away = self.league.teams_of(self.game)
        start, day = self.league.starts[self.game], self.league.games["date"][self.game]
        when = "" if pd.isna(day) else f", {day:%a %d %b}"
        if pd.notna(start) and self.league.rules.doubleheaders:
            when += f" ({start:%H:%M} UTC)"
        return f"{self.name} in {away} at {home}{when} ({self.league.sport or self.league.name})"


class NoGame(SportsRegError):
    """A pick that was understood, but is on none of these leagues' games."""


class WhichPick(SportsRegError):
    """A pick that could be any of its `options`, which are in order of league and time."""

    def __init__(self, message: str, options: Sequence[Pick]) -> None:
        super().__init__(message)
        self.options = list(options)


def read_pick(
    text: str,
    leagues: League | Sequence[League],
    *,
    event: str = "",
    placed: date | None = None,
    start: date | None = None,
    games: Collection[str] | None = None,
    game: str | None = None,
    league_known: bool = True,
) -> Pick:
    """The one bet that some words mean. Raises NotUnderstood, NoGame or WhichPick.

    `event` names the game or the opponent. The game is the one at `start`, or else the next after `placed`,
    or else the next from now; each is a datetime with its zone, or a date if the hour is unknown. `games`
    limits the choice to those ids, and `game` is preferred among them. Unless `league_known`, a name that
    a team in some other league has too is refused.

    >>> import sportsreg_core as sr
    >>> league = sr.simulate_league(seed=1, seasons=1)
    >>> game = league.games.index[-1]
    >>> home, away = league.teams_of(game)
    >>> sr.read_pick(f"{away} +3.5 -105", league, games=[game]).selection
    Selection(market='spread', side='away', line=3.5, three_way=False)
    """
    typed = parse_bet(text)
    leagues = [leagues] if not isinstance(leagues, Sequence) else leagues
    check_kind(League, *leagues)
    own = teams_in(typed.name)
    if typed.selection().team and len(own) != 1:
        raise NotUnderstood("Name just the team to back." if own else "Name the team to back.")
    names = [*own, *teams_in(typed.event), *teams_in(event)]
    when = _When(_checked(placed), _checked(start), games, game)
    if not (known := leagues_with(names, leagues, when.day)):
        raise _why_unknown(names, leagues, when.day)
    if not league_known:
        known = [league for league in known if _names_only(league, names, when.day)]
        if not known:
            raise NoGame(f"More than one league may have a team called “{names[0]}”. Say which league it is.")

    options = [pick for league in known for pick in _picks(typed, league, names, when)]
    options = [pick for pick in options if pick.game == game] or options
    if not options:
        about = f"of “{' and '.join(dict.fromkeys(names))}” " if names else ""
        raise NoGame(f"No game {about}{when.words}." if names or games is not None else "Name its teams.")
    if len(options) > 1:
        raise WhichPick(_which(typed, options, names), options)
    return options[0]


def leagues_with(names: Sequence[str], leagues: Sequence[League], day: date) -> list[League]:
    """The leagues that have a team for each of these names."""
    return [league for league in leagues if all(schedule_of(league).called(name, day) for name in names)]


def has_three_way_moneylines(league: League) -> bool:
    """Whether a moneyline in this league loses on a draw, unless the bettor says otherwise."""
    return league.rules.draw_name == "draw"


def _checked(when: date | None) -> date | None:
    """A day, or a time with its zone. One that names no zone is in UTC."""
    is_ready = when is None or type(when) is date or getattr(when, "tzinfo", None)
    return when if is_ready else as_utc(when).to_pydatetime()


@dataclass(frozen=True)
class _When:
    """What is known of which game a pick is on, apart from its teams."""

    placed: date | None
    start: date | None
    games: Collection[str] | None
    game: str | None

    @property
    def day(self) -> date:
        return self.start or self.placed or now()

    @property
    def words(self) -> str:
        if self.start or self.placed:
            return f"is on{'' if self.start else ' or soon after'} {self.day:%d %b %Y}"
        return "is coming up" if self.games is None else "is among these"

    def games_of(self, league: League, team: str, opponents: Collection[str]) -> list[str]:
        schedule = schedule_of(league)
        if self.games is not None:
            return schedule.among(team, opponents, self.games)
        if self.start:
            return schedule.starting(team, opponents, self.start)
        if self.placed:
            return schedule.next_after(team, opponents, self.placed)
        unplayed = league.games["home_score"].isna()
        if dated := [game for game in schedule.next_after(team, opponents, now()) if unplayed[game]]:
            return dated
        # A league with no dates, a simulated one, or a daily team's game in a few days.
        is_over = league.started_by < now() - IN_PLAY if not league.simulated else ~unplayed
        coming = [game for game in games_near(league, now().date()) if unplayed[game] and not is_over[game]]
        return schedule.among(team, opponents, coming)[:1]


def _picks(typed: TypedBet, league: League, names: Sequence[str], when: _When) -> list[Pick]:
    """Every bet in one league that the words could be."""
    schedule = schedule_of(league)
    meanings = [schedule.called(name, when.day) for name in names]
    if not meanings:
        games = [when.game] if when.games is None else when.games
        return [_pick(typed, league, game, False) for game in games if game and game in schedule.sides]
    may_be_own = typed.market == "total" and len(teams_in(typed.name)) == 1
    picks = []
    for team in meanings[0]:
        for game in when.games_of(league, team, next((each for each in meanings if team not in each), [])):
            home, away = schedule.sides[game]
            if all(home in each or away in each for each in meanings):
                picks.append(_pick(typed, league, game, team == home))
                if may_be_own and _may_be_own_total(league, game, team == home, typed.line):
                    picks.append(_pick(replace(typed, market="home total"), league, game, team == home))
    return list(dict.fromkeys(picks))


def _pick(typed: TypedBet, league: League, game: str, at_home: bool) -> Pick:
    selection = typed.selection(at_home, has_three_way_moneylines(league))
    return Pick(league, game, selection, typed.odds, typed.price, typed.bonus, typed.boost)


def _may_be_own_total(league: League, game: str, at_home: bool, line: float) -> bool:
    """Whether a total after one team's name could be that team's: "Lakers o110.5", but not "Lakers o225"."""
    total, margin = (league.games[column].at[game] for column in ("market_total", "market_margin"))
    if isnan(total):
        total = (league.games["home_score"] + league.games["away_score"]).dropna().tail(2000).mean()
    lead = 0 if isnan(margin) else margin if at_home else -margin
    own_score = (total + lead) / 2
    return bool(isnan(total) or line < max((own_score + total) / 2, own_score + _FAR_ABOVE))


def _which(typed: TypedBet, options: Sequence[Pick], names: Sequence[str]) -> str:
    if not names:
        return "Name a team in that game."
    if len({(pick.league, pick.game) for pick in options}) == 1 and typed.side:
        return (
            "With one team named, that could be the game's total or the team's own. "
            f"Write “{options[-1].name}”, or name both teams."
        )
    teams = dict.fromkeys(pick.team for pick in options)
    if len({pick.league for pick in options}) == 1 and len(teams) > 1:
        return f"“{names[0]}” could be {' or '.join(teams)}."
    return f"That could be {', or '.join(map(str, options[:4]))}."


def _names_only(league: League, names: Sequence[str], day: date) -> bool:
    """Whether names can be of no other league: "Lakers", but not "Giants", "Memphis" or "Duke"."""
    others = (sport for sport in known_sports() if sport != league.sport)
    if league.sport and names and any(all(listed_teams(sport, name) for name in names) for sport in others):
        return False
    if len({tuple(schedule_of(league).called(name, day)) for name in names}) != 1:
        return True
    name, team = names[0], schedule_of(league).called(names[0], day)[0]
    is_whole = bool(listed_teams(league.sport, name)) or squash(name) == squash(team)
    # A college has a team in every sport.
    return is_whole and not is_place(league.sport, team, name) and league.sport != "NCAAF"


def _why_unknown(names: Sequence[str], leagues: Sequence[League], day: date) -> SportsRegError:
    """Why no league has all these names: a word beside a team's name, or a name that is no team's."""
    unknown = [name for name in names if not leagues_with([name], leagues, day)]
    if not unknown:
        return NoGame(f"No one league has {listed([f'“{name}”' for name in dict.fromkeys(names)])}.")
    name = unknown[0]
    if any(listed_teams(sport, name) for sport in known_sports()):
        where = " or ".join(league.name for league in leagues) or "any league"
        return NoGame(f"No game of “{name}” is in {where}.")
    if words := _words_left_over(name, leagues, day):
        return NotUnderstood(f"“{words}” is not understood in “{name}”.", words)
    alike = [
        team_name(league.sport, team)
        for league in leagues
        for team in likeliest_teams(league.sport, name, schedule_of(league).teams)
    ]
    hint = f" Did you mean {alike[0]}?" if alike else ""
    return NotUnderstood(f"“{name}” is not understood: no team here has that name.{hint}", name)


def _words_left_over(name: str, leagues: Sequence[League], day: date) -> str:
    """The words on either side of the longest team's name that starts or ends some text."""
    words = name.split()
    for size in range(min(len(words) - 1, 5), 0, -1):
        for team, rest in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            if leagues_with([" ".join(team)], leagues, day):
                return " ".join(rest)
    return ""

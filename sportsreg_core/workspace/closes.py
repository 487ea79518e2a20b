"""Saves prices just before the games of open bets, so that each bet has a close to be judged by."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pandas as pd

from sportsreg_core.betting.logged import league_key
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.games.clock import now
from sportsreg_core.sources.odds_api import OddsRequest
from sportsreg_core.workspace.bets import BetLog
from sportsreg_core.workspace.database import Workspace
from sportsreg_core.workspace.settings import saved_staking
from sportsreg_core.workspace.today import due_for_prices, fetch_prices, my_leagues


@dataclass
class CloseWatch:
    """Each `look` goes by the clock and the workspace alone, so a sleep or a failed fetch upsets nothing."""

    workspace: Workspace
    credits: int
    """What is left of the budget."""
    lead: timedelta = timedelta(minutes=10)
    _fetched: dict[str, datetime] = field(default_factory=dict)
    _awaited: dict[tuple[str, str], str] = field(default_factory=dict)
    """By league and game, the name of each game whose close is still to be saved."""

    def look(self) -> Iterator[str]:
        """Fetch each league that has a game about to start, and say what was saved or missed."""
        log, request = BetLog(self.workspace), OddsRequest.covering(saved_staking(self.workspace).books)
        leagues = my_leagues(self.workspace)
        for league in leagues:
            yield from self._missed(league)
        for league in due_for_prices(leagues):
            name = league_key(league)
            bet_on = {leg.game for bet in log.open_bets(league) for leg in bet.legs}
            without_close = league.games.index[league.open_at(now()) & ~self._has_close(league)]
            games = [game for game in without_close if game in bet_on]
            for game in games:
                if (name, game) not in self._awaited:
                    teams = self._awaited[name, game] = " v ".join(league.teams_of(game))
                    start = league.likely_starts[game].to_pydatetime().astimezone()
                    yield f"{name}: waiting for {teams}, on {start:%a at %H:%M}."
            if not self._is_due(league, games):
                continue
            if request.cost > self.credits:
                raise SportsRegError(f"{name} is due at {request.cost} credits, and {self.credits} are left.")
            [fetched] = fetch_prices([league], request=request, workspace=self.workspace)
            self.credits -= fetched.credits
            # A failure that cost nothing, such as a lost network, is tried again at the next look.
            if fetched.credits or not fetched.failed:
                self._fetched[name] = now()
            yield f"{name}: {fetched.sentence} {self.credits} credits are left of the budget."

    def _has_close(self, league: League) -> "pd.Series[bool]":
        """Whether each game was last priced late enough for that to count as its close."""
        # The saved sightings outlast a restart; the watch's own note covers a game that the feed lacks.
        closing = league.likely_starts - self.lead
        seen = league.feed_starts.set_index("game")["seen"].reindex(league.games.index)
        fetched = self._fetched.get(league_key(league))
        return (seen >= closing) | (closing <= fetched if fetched else False)

    def _is_due(self, league: League, games: list[str]) -> bool:
        wait = league.likely_starts[games] - now()
        # Where the schedule has only a day, one early fetch brings the time.
        untimed = league.starts[games].isna() & (league_key(league) not in self._fetched)
        return bool(((wait <= self.lead) | (untimed & (wait <= timedelta(days=1)))).any())

    def _missed(self, league: League) -> Iterator[str]:
        name, is_open = league_key(league), league.open_at(now())
        for game in [game for of, game in self._awaited if of == name and not is_open.get(game, False)]:
            teams = self._awaited.pop((name, game))
            if not self._has_close(league).get(game, False):
                yield f"{name}: {teams} began before its closing prices could be saved."

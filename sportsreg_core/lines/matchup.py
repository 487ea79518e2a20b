"""One game between any two teams, with a fair price for every market."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import floor

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import League, sport_facts
from sportsreg_core.lines.fixture import Fixture, find_fixture, forecast_fixture, team_news
from sportsreg_core.lines.predict import ChanceModel, chance_model
from sportsreg_core.lines.ratings import Ratings, fit_ratings
from sportsreg_core.margins.scorelines import ScorelineModel, results_on
from sportsreg_core.prices import Selection
from sportsreg_core.prices.bets import Bet, price_selection
from sportsreg_core.prices.markets import FIGURES, MARKETS
from sportsreg_core.stats import Distribution
from sportsreg_core.stats.estimate import BAND, Floats, z_score

LIKELIEST_SCORES = 10
_Row = tuple[str, str, float, float, float]


def matchup(
    league: League,
    home: str,
    away: str,
    *,
    neutral: bool = False,
    home_starter: str | None = None,
    away_starter: str | None = None,
    out: Sequence[str] = (),
    playing: Sequence[str] = (),
    use_lines: bool = False,
) -> Matchup:
    """Any two teams today, at the home side's ground or a neutral one. The result prices any `Selection`.

    A starter is a quarterback, pitcher or goalie from `fit_ratings(league).quarterbacks()`. In the NBA with
    its players, name any who are `out` or surely `playing`. If the teams meet there within about a week, it
    is that game, with its days of rest and its named starters. Its chances are then those of `predict_games`.

    >>> import sportsreg_core as sr
    >>> game = sr.matchup(sr.load_sample(), "KC", "DEN")
    >>> game.home_win > 0.7, game.price(sr.Selection("spread", "home", -3)).push > 0.05
    (True, True)
    """
    for names in (out, playing):
        if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
            raise SportsRegError('Give players as a list, such as out=["Nikola Jokic"].')
    ratings = fit_ratings(league, use_lines)
    fixture = replace(find_fixture(ratings, home, away, neutral), out=tuple(out), playing=tuple(playing))
    for side, name in (("home_starter", home_starter), ("away_starter", away_starter)):
        if name is None:
            continue
        if not isinstance(name, str) or name not in [getattr(fixture, side), *ratings.quarterbacks().index]:
            raise SportsRegError(f"No starter {name!r} is rated: see fit_ratings(league).quarterbacks().")
        fixture = replace(fixture, **{side: name})  # type: ignore[arg-type]
    return Matchup(ratings, fixture, chance_model(ratings, fixture.slate))


class Matchup:
    """One game's chances. Margins are home minus away, and count overtime; a shoot-out is one goal.

    `margin` and `total` are the means of the distributions `margins` and `totals`. `margin_range` is the
    mean margin's 80% interval, from what is not known of the teams.
    """

    def __init__(self, ratings: Ratings, fixture: Fixture, model: ChanceModel) -> None:
        if fixture.home_starter is not None and fixture.home_starter == fixture.away_starter:
            raise SportsRegError("One player cannot start for both teams.")
        margin, sd = forecast_fixture(ratings, fixture)
        total, _ = forecast_fixture(ratings.scoring, fixture, margin)
        margin += team_news(ratings, fixture)
        self.fixture, self.fixed_handicap = fixture, sport_facts(ratings.league.sport).fixed_handicap
        self.scorelines: Floats | None = None
        # The margin before any overtime, on which books settle a three-way bet.
        self.regulation: Distribution | None = None
        if isinstance(model, ScorelineModel):
            final, regulation = (model.grids(margin, total, in_regulation) for in_regulation in (False, True))
            self.results = {figure: results_on(final, figure)[0] for figure in FIGURES}
            self.scorelines, self.fixed_handicap = final[0], self.fixed_handicap or model.overtime
            if model.knows_overtime or not model.overtime:
                self.regulation = results_on(regulation, "margin")[0]
        else:
            playoff = ratings.league.games["playoff"].get(fixture.game, False)
            figures = filter(model.can_price, FIGURES)
            self.results = {each: model.results(each, margin, total, playoff=playoff)[0] for each in figures}

        self.margins, self.totals = self.results["margin"], self.results["total"]
        self.margin, self.total = self.margins.expected_margin, self.totals.expected_margin
        self.scores = (self.total + self.margin) / 2, (self.total - self.margin) / 2
        self.home_win, self.draw = self.margins.chance_above(0), self.margins.chance(0)
        self.away_win = self.margins.flipped().chance_above(0)
        half = z_score(BAND) * (sd**2 - ratings.noise(np.array([fixture.slate])).item()) ** 0.5
        self.margin_range = self.margin - half, self.margin + half

    def __repr__(self) -> str:
        home, away = self.fixture.home, self.fixture.away
        draw = f", draw {self.draw:.1%}" if self.draw else ""
        return (
            f"{away} {'v' if self.fixture.neutral else 'at'} {home}: margin {self.margin:+.2f}, "
            f"total {self.total:.2f}\n{home} {self.home_win:.1%}{draw}, {away} {self.away_win:.1%}"
        )

    @property
    def grid(self) -> pd.DataFrame:
        """For goals, the chance of each final score: home goals by row, and away goals by column."""
        if self.scorelines is None:
            raise MissingData("Only a sport of goals has a grid of scorelines.")
        return pd.DataFrame(self.scorelines).rename_axis(index="home", columns="away")

    def price(self, selection: Selection, odds: float | str = "+100") -> Bet:
        """A selection's chances and `fair_odds`, with its EV and Kelly stake at these odds.

        As books do, it settles bets that involve the draw in regulation, and all else on the final score.
        """
        if not isinstance(selection, Selection):
            raise SportsRegError('Give a Selection, such as Selection("spread", "home", -1.5).')
        figure = selection.rules.settles_on
        if figure not in self.results:
            raise MissingData(f"Only a sport of goals has chances for “{selection.name()}”.")
        if selection.in_regulation and figure == "margin" and self.regulation:
            return price_selection(self.regulation, selection, odds)
        if selection.in_regulation and not self.draw:
            raise MissingData("This bet is settled before overtime, which this data does not show.")
        return price_selection(self.results[figure], selection, odds)

    def markets(self) -> pd.DataFrame:
        """The usual bets: each one's `market`, `bet`, `chance` to win, `push` and decimal `fair_odds`."""
        return pd.concat(self.markets_by_kind().values(), ignore_index=True)

    def markets_by_kind(self) -> dict[str, pd.DataFrame]:
        """`markets` as a table each of "Sides", "Totals" and, for goals, "Correct score"."""
        rows = {"Sides": self._rows(self._sides()), "Totals": self._rows(self._totals())}
        if self.scorelines is not None:
            rows["Correct score"] = self._correct_scores(self.scorelines)
        columns = ["market", "bet", "chance", "push", "fair_odds"]
        return {kind: pd.DataFrame(own, columns=columns) for kind, own in rows.items()}

    def _rows(self, bets: list[tuple[str, Selection]]) -> list[_Row]:
        rows = []
        for market, selection in bets:
            bet, name = self.price(selection), selection.name(self.fixture.home, self.fixture.away)
            if selection.in_regulation and not self.draw:
                name += " in regulation"
            rows.append((market, name, bet.win, bet.push, bet.fair_odds))
        return rows

    def _sides(self) -> list[tuple[str, Selection]]:
        draws = self.scorelines is not None and self.draw > 0
        three_way = [Selection("moneyline", side, three_way=True) for side in ("home", "draw", "away")]
        if draws:
            bets = [("Result", each) for each in three_way]
            bets += _every_side("Draw no bet", "draw no bet") + _every_side("Double chance", "double chance")
        else:
            bets = [("Moneyline", Selection("moneyline", side)) for side in MARKETS["spread"].sides]
            bets += [("Result in regulation", each) for each in three_way if self.regulation]
        step = 0.25 if draws else 0.5
        middle = round(self.margins.fair_margin / step)
        handicaps = [1.5, -1.5] if self.fixed_handicap else [step * (middle + by) for by in (0, -1, 1)]
        for margin in handicaps:
            sides = [Selection("spread", "home", 0.0 - margin), Selection("spread", "away", margin)]
            bets += [("Handicap" if draws else "Spread", each) for each in sides]
        return bets

    def _totals(self) -> list[tuple[str, Selection]]:
        middle = {figure: floor(chances.fair_margin) + 0.5 for figure, chances in self.results.items()}
        bets = [bet for by in (0, -1, 1) for bet in _every_side("Total", "total", middle["total"] + by)]
        bets += _every_side("Team total", "home total", middle["home score"])
        bets += _every_side("Team total", "away total", middle["away score"])
        if self.scorelines is not None:
            bets += _every_side("Both teams to score", "both teams to score")
        return bets

    def _correct_scores(self, grid: Floats) -> list[_Row]:
        rows = []
        for cell in np.argsort(-grid, axis=None)[:LIKELIEST_SCORES]:
            home, away = divmod(cell, len(grid))
            leader = self.fixture.home if home > away else self.fixture.away if away > home else "Draw"
            name = f"{leader} {max(home, away)}-{min(home, away)}"
            rows.append(("Correct score", name, grid[home, away], 0.0, 1 / grid[home, away]))
        return rows


def _every_side(label: str, market: str, line: float = 0.0) -> list[tuple[str, Selection]]:
    return [(label, Selection(market, side, line)) for side in MARKETS[market].sides]

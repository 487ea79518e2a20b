"""Refit the tuned part of data/ratings.json: python -m scripts.fit_ratings [SPORT ...]

Only each sport's early seasons are read, so that later ones stay a fair test. The error minimised is that of
the walk-forward forecasts against a mix of the result and the closing line, where there is one. The line is
nearly the same target with far less noise, and the mix did better than results alone in cross-validation.
"""

import json
import sys
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from benchmarks.scoreboard import final_totals
from scripts.rating_starts import HELD, SPORTS, Entry
from sportsreg_core.games.league import League
from sportsreg_core.hot_starts.projection import project_season
from sportsreg_core.hot_starts.results import games_played
from sportsreg_core.lines.inputs import FilterInputs
from sportsreg_core.lines.kalman import FilterRun
from sportsreg_core.lines.ratings import Ratings
from sportsreg_core.lines.settings import RatingSettings
from sportsreg_core.shipped import DATA
from sportsreg_core.stats.estimate import Bools, Floats
from tests import reference_leagues

LINE_SHARE = 0.7
UNFORESEEN = (0.0, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04)
# No number moves further than this factor from its start: a few noisy seasons would set some drifts to 0.
REACH = 3
SHARES = ("keep", "carry", "pull", "rotation", "share")
# Where box scores begin, seasons are too few to give a whole one to warming up.
WARM_UP_GAMES = 250


def numbers(entry: Entry, held: set[str], prefix: str = "") -> dict[str, float]:
    """The numbers to tune, by dotted name."""
    found = {}
    for name, value in entry.items():
        if isinstance(value, dict):
            found |= numbers(value, held, f"{prefix}{name}.")
        elif prefix + name not in held and not isinstance(value, bool):
            found[prefix + name] = value
    return found


def with_numbers(entry: Entry, values: dict[str, float]) -> Entry:
    entry = deepcopy(entry)
    for path, value in values.items():
        *groups, name = path.split(".")
        reduce(getitem, groups, entry)[name] = value
    return entry


def scored(inputs: FilterInputs) -> Bools:
    """The first season only warms the ratings up, and nobody bets on a lower division."""
    warm = inputs.seasons > inputs.seasons[0]
    if inputs.line_ups.rosters:
        warm = np.arange(len(warm)) >= WARM_UP_GAMES
    return warm & ~np.isnan(inputs.margins) & ~inputs.outsiders.any(axis=1)


def tune(leagues: list[League], start: Entry, use_lines: bool, margins: list[Any], held: set[str]) -> Entry:
    """The settings that suit these leagues best: for totals if given their expected `margins`."""

    def gathered(settings: RatingSettings, lines: bool) -> list[FilterInputs]:
        return [
            FilterInputs(league, settings, lines, own) for league, own in zip(leagues, margins, strict=True)
        ]

    targets = [
        np.where(
            np.isnan(each.lines), each.margins, (1 - LINE_SHARE) * each.margins + LINE_SHARE * each.lines
        )
        for each in gathered(RatingSettings.from_json(start), True)
    ]
    first = numbers(start, held if use_lines else held | {"line_pull"})

    def scaled(factors: Floats) -> dict[str, float]:
        return {
            name: float(value * factor) for (name, value), factor in zip(first.items(), factors, strict=True)
        }

    def errors(factors: Floats) -> Floats:
        settings = RatingSettings.from_json(with_numbers(start, scaled(factors)))
        misses = []
        for own, aim in zip(gathered(settings, use_lines), targets, strict=True):
            miss = FilterRun(own, settings).margins - aim
            misses.append(miss[scored(own)])
            if settings.line_ups:
                # A closing line knows who plays, so that forecast says the most about what players are worth.
                news = own.home_lead(own.line_ups.played - own.line_ups.expected)
                misses.append((miss + news)[scored(own)])
        return np.concatenate(misses)

    upper = [1 / value if name.endswith(SHARES) else REACH for name, value in first.items()]
    best = least_squares(
        errors, np.ones(len(first)), bounds=(1 / REACH, upper), x_scale="jac", ftol=1e-5, max_nfev=12
    )
    entry = with_numbers(start, {name: float(f"{value:.4g}") for name, value in scaled(best.x).items()})
    settings = RatingSettings.from_json(entry)
    runs = [(own, FilterRun(own, settings)) for own in gathered(settings, use_lines)]
    squares = [((own.margins - run.margins) ** 2 / run.variances)[scored(own)] for own, run in runs]
    print(f"{leagues[0].name}: RMSE against the target {np.sqrt(np.mean(best.fun**2)):.4f}", flush=True)
    return entry | {"noise_sd": round(float(np.sqrt(np.concatenate(squares).mean())), 2)}


def rate(league: League, entry: Entry, use_lines: bool) -> Ratings:
    return Ratings(league, use_lines, settings=[RatingSettings.from_json(entry)])


def with_unforeseen(league: League, entry: Entry, use_lines: bool) -> Entry:
    entries = [entry | {"unforeseen": unforeseen} for unforeseen in UNFORESEEN]
    return max(entries, key=lambda each: projection_likelihood(rate(league, each, use_lines)))


def projection_likelihood(ratings: Ratings) -> float:
    """The log chance that projections from several points of each season gave the final win totals."""
    total = 0.0
    for season, games in list(games_played(ratings.league).items())[1:]:
        for part in (1 / 8, 1 / 4, 1 / 2):
            projection = project_season(ratings.league, ratings, season, int(part * games.max()))
            for team, wins in final_totals(ratings.league, season, projection).items():
                outlook = projection.outlooks[str(team)]
                # Within half a win, so that a rare tie does not outweigh the rest.
                total += np.log(outlook.chances[np.abs(outlook.totals - wins) <= 0.5].sum())
    return total


def tune_sport(name: str, others: Entry) -> Entry:
    sport = SPORTS[name]
    whole = [reference_leagues.league(each, box_scores="needs" in sport) for each in sport["leagues"]]
    leagues = [league.seasons(league.season_labels[0], sport["last_season"]) for league in whole]
    held = HELD | sport.get("held", set())
    tuned = {key: sport[key] for key in ("leagues", "needs", "last_season") if key in sport}
    tuned |= {"margins": {}, "totals": {}}
    for source in ("results", "lines") if leagues[0].quotes.size else ("results",):
        use_lines = source == "lines"
        if "adds" in sport:
            # Only what is added is tuned, and the sport's own settings stand for the rest.
            plain = others[sport["leagues"][0]]
            start = plain["margins"][source]
            fixed = held | set(numbers(start, held))
            tuned["margins"][source] = tune(leagues, start | sport["adds"], use_lines, [None], fixed)
            tuned["totals"] = plain["totals"]
            continue
        entry = tune(leagues, sport["margins"], use_lines, [None] * len(leagues), held)
        if name in ("NFL", "NBA"):
            entry = with_unforeseen(leagues[0], entry, use_lines)
        margins = [rate(league, entry, use_lines).runs[0].margins for league in leagues]
        tuned["margins"][source] = entry
        tuned["totals"][source] = tune(leagues, sport["totals"], use_lines, margins, held)
    return tuned


def main() -> None:
    path = DATA / "ratings.json"
    constants = json.loads(path.read_text(encoding="utf-8"))
    for name in sys.argv[1:] or SPORTS:
        constants["tuned"][name] = tune_sport(name, constants["tuned"])
    path.write_text(json.dumps(constants, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

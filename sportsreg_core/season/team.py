"""One team's season: whether its record is real, and its games."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.season.forecast import SeasonForecast
from sportsreg_core.season.schedule import AVERAGE_TEAM
from sportsreg_core.season.strengths import game_edges
from sportsreg_core.stats.estimate import BAND, Bools, Floats, z_score


def true_levels(forecast: SeasonForecast) -> pd.DataFrame:
    """By team, as win% or league points a game: its `pace` so far (NaN at first) beside its `talent`.

    That is against an average team, with `talent_low` to `talent_high` for 80%. The `verdict` is whether the
    record "flatters" the team, "undersells" it or "fits" it.
    """
    strengths, schedule, so_far = forecast.strengths, forecast.schedule, forecast.standings
    edge, sd = strengths.rating[: len(so_far)], strengths.sd[: len(so_far)]
    # Doubt about the team draws its expected win rate towards a half.
    edges: Floats = np.array([edge / np.hypot(1, sd), edge - z_score(BAND) * sd, edge + z_score(BAND) * sd])
    talent, low, high = schedule.rules.points.per_game(scipy.special.ndtr(edges), strengths.level_rate)
    pace = (so_far["points"] + schedule.teams["deduction"]) / so_far["played"]
    verdict = np.select([pace > high, pace < low], ["flatters", "undersells"], "fits")
    return pace.to_frame("pace").assign(talent=talent, talent_low=low, talent_high=high, verdict=verdict)


def team_games(forecast: SeasonForecast, team: str) -> pd.DataFrame:
    """A team's listed games, from its own side.

    One that is played has what it `scored` and `allowed`, its closing `line`, and the `cover`: by how much it
    beat that line. One to come has the `chance` of a win and that of a `draw`, as in the season's runs.
    """
    schedule, games = forecast.schedule, forecast.schedule.games
    at_home, away = schedule.sides == forecast.team_number(team)
    sign, (edge, sd, tie_band) = np.where(at_home, 1, -1), game_edges(schedule, forecast.strengths)
    win, no_loss = np.full((2, len(games)), np.nan)
    win[schedule.coming] = scipy.special.ndtr((sign[schedule.coming] * edge - tie_band) / sd)
    no_loss[schedule.coming] = scipy.special.ndtr((sign[schedule.coming] * edge + tie_band) / sd)
    scores = games[["home_score", "away_score"]].to_numpy().T
    scored, allowed = np.where(at_home, scores, scores[::-1])
    line = np.where(schedule.coming, np.nan, 0 - sign * games["market_margin"])
    table: dict[str, Any] = {
        # Among dated games, the week of one with no date is only a guess.
        "week": games["week"].where(games["date"].notna() | (games["date"].count() == 0)),
        "date": games["date"],
        "opponent": games["away"].where(at_home, games["home"]),
        "venue": np.where(games["neutral"], "neutral", np.where(at_home, "home", "away")),
    }
    table |= {"scored": scored, "allowed": allowed, "line": line, "cover": scored - allowed + line}
    table |= {"chance": win, "draw": no_loss - win}
    own: Bools = (at_home | away) & (games["away"] != AVERAGE_TEAM).to_numpy()
    return pd.DataFrame(table)[own]

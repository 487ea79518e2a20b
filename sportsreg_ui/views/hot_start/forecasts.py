"""Views of our forecasts: every team's projection, and the scoreboard against simpler methods."""

from math import ceil

import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League, known_sports
from sportsreg_core.hot_starts import (
    FEWEST_TEAMS,
    LONGEST_SEASON,
    OURS,
    Projection,
    can_rate,
    project_season,
    rest_forecasts,
    score_forecasts,
)
from sportsreg_core.lines import Ratings
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, models, navigation, shared_controls, wording
from sportsreg_ui.charts import hot_starts as charts
from sportsreg_ui.charts.dots import MOST_TEAMS
from sportsreg_ui.frame import Stat
from sportsreg_ui.views.hot_start.shared import (
    choose_start,
    expected_total,
    games_played,
    outlook_stats,
    pct,
    table_points,
    team_of_level,
)

_FINAL, _REST = "Final total", "Rest of season"
_RATES = {"wins": "Win%", "points": "Points a game"}


def projections(league: League) -> None:
    """Show where every team's season is heading."""
    top, main, side = frame.layout()
    played = games_played(league)
    with side:
        season = shared_controls.season("projected_season", league.season_labels, max(played))
        use_lines = can_rate(league) and _choose_lines(league)
        now = _projection(league, use_lines, season, None, None)
        most = int(played[season].max()) if season in played else 0
        after = None
        if league.standings.empty:
            # A lone season of an unknown league may well be under way.
            over = not now.teams["games_left"].any() and (league.sport or len(played) > 1)
            after = controls.slider(
                "After this many games",
                "projected_after",
                0,
                most,
                ceil(most / 4) if over else most,
                help="Nothing that happened after a team's own game of this number is used for it.",
            )
        length = _choose_length(league, now) if season == max(played) else None
        shown = controls.switch("Show", "projected_as", [_FINAL, _REST], help="What the chart projects.")
        projection = _projection(league, use_lines, season, after, length)
        teams, column = projection.in_own_unit(), "final" if shown == _FINAL else "rest"
        leader = str(teams[column].idxmax())
        team = controls.team(sorted(projection.outlooks), default=leader)
        for note in projection.notes:
            frame.note(note)
        if len(teams) > MOST_TEAMS:
            frame.note(f"The chart has the {MOST_TEAMS} teams at the two ends; the table has them all.")
        if can_rate(league):
            navigation.link("season", "Every team's chances")
    with top:
        _one_team(projection, team, leader)
    unit = table_points(league).unit
    with main:
        title = f"Final {unit}" if shown == _FINAL else f"{_RATES[unit]} in the rest of the season"
        figure = charts.projected_teams(teams, column, title, league.sport)
        frame.chart(figure, cache.seasons(league, season, season), alt="Every team's projection")
        if can_rate(league):
            lines = ", past betting lines" if use_lines else ""
            frame.note(
                f"Margins, opponents{lines} and earlier seasons count, so a worse record can rate higher."
            )
    _show_rows(projection, teams, unit, season)


def _choose_length(league: League, now: Projection) -> int | None:
    """Asked only where neither the data nor the sport settles it; None keeps the projection's own guess."""
    listed = league.games["home_score"].isna().any()
    if listed or (league.sport in known_sports() and not now.teams["games_left"].any()):
        return None
    guess = now.season_games
    length = controls.amount(
        "Games in the season",
        "projected_length",
        1,
        max(guess, LONGEST_SEASON),
        guess,
        help="The data lists no games to come, so say how many a team plays in all.",
    )
    return None if length == guess else length


def _one_team(projection: Projection, team: str, leader: str) -> None:
    outlook, stats = projection.outlooks[team], outlook_stats(projection.outlooks[team])
    level = team_of_level(outlook.talent.value, outlook.points)
    sentence = f"At {projection.records[team]}, {team} looks like {level}"
    if outlook.games_left:
        sentence += f", heading for {expected_total(outlook)}"
    if len(inside := projection.inside_interval()):
        stats.append(
            Stat("Teams that ended inside", f"{inside.sum()} of {len(inside)}", "their 80% interval")
        )
    frame.answer(
        f"{sentence}." if team == leader else f"{leader} has the best projection. {sentence}.", *stats
    )


def _show_rows(projection: Projection, teams: pd.DataFrame, unit: str, season: int) -> None:
    rates = {
        "start": _RATES[unit], "talent": "True talent", "rest": "Projected rest", "rest_low": "Rest low",
        "rest_high": "Rest high", "actual_rest": "Actual rest",
    }  # fmt: skip
    totals = {
        "final": f"Projected {unit}",
        "final_low": "80% low",
        "final_high": "80% high",
        "actual_final": f"Actual {unit}",
    }
    # "8-2" would turn into a date in a spreadsheet, so the record keeps its three columns.
    record = projection.teams[["wins", "losses", "ties", "games_left"]].set_axis(
        ["Wins", "Losses", "Ties", "Games left"], axis=1
    )
    record = record.rename(columns={"Ties": f"{wording.sport().draw_name.capitalize()}s"})
    figures = teams[[*rates, *totals]].rename(columns=rates | totals).dropna(axis=1, how="all")
    formats = dict.fromkeys(rates.values(), "%.3f") | dict.fromkeys(totals.values(), "%.1f")
    frame.table(record.join(figures).rename_axis("Team").reset_index(), f"projections_{season}", formats)


def scoreboard(league: League) -> None:
    """Score our projections against three simpler forecasts."""
    if not can_rate(league):
        raise MissingData(f"Scoring forecasts takes the games of at least {FEWEST_TEAMS} teams.")
    top, main, side = frame.layout()
    with side:
        first, last, after = choose_start(league)
        use_lines = _choose_lines(league)
        frame.note("Each forecast uses the start and nothing later. Whiskers are 95% intervals.")
        models.note_tuning(league, first)
    scores = score_forecasts(_rest_forecasts(league, use_lines, after), first, last)
    rival = scores.drop(index=OURS).sort_values("rmse").iloc[0]
    verdicts = {"worse": "beats", "better": "loses to"}
    verdict = verdicts.get(rival["against_ours"], "cannot be told apart from")
    with top:
        frame.answer(
            f"After {count(after, 'game')}, ours {verdict} the best of the simpler forecasts, "
            f"over {count(rival['teams'], 'team-season')}.",
            *(Stat(str(method), pct(rmse), "RMSE") for method, rmse in scores["rmse"].items()),
        )
    with main:
        figure = charts.scoreboard(scores)
        frame.chart(figure, cache.seasons(league, first, last), alt="The error of four forecasts")
    names = ["Forecast", "RMSE", "95% low", "95% high", "Team-seasons", "Against ours"]
    frame.table(scores.reset_index().set_axis(names, axis=1), "scoreboard", dict.fromkeys(names[1:4], "%.3f"))


def _choose_lines(league: League) -> bool:
    return models.learn_from_lines(league, "start_lines", True)


def _ratings(league: League, use_lines: bool) -> Ratings | None:
    return models.ratings(league, use_lines) if can_rate(league) else None


@cache.cached("Projecting the season")
def _projection(
    league: League, use_lines: bool, season: int, after: int | None, length: int | None
) -> Projection:
    return project_season(league, _ratings(league, use_lines), season, after, length)


@cache.cached("Forecasting every past season")
def _rest_forecasts(league: League, use_lines: bool, after: int) -> pd.DataFrame:
    return rest_forecasts(models.ratings(league, use_lines), after)

"""What a bare record is worth: one that is typed, or those in standings or logs that make no luck table."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from sportsreg_core import hot_starts
from sportsreg_core.errors import MissingData
from sportsreg_core.games import League, known_sports, sport_facts
from sportsreg_core.games.remaining import LONGEST_SEASON, length_today
from sportsreg_core.hot_starts import Outlook, Prior, WinLossRecord
from sportsreg_core.stats import mean
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, report
from sportsreg_ui.charts.hot_starts import final_totals
from sportsreg_ui.text import chance_text, interval
from sportsreg_ui.views.hot_start import shared

_THIS_DATA = "This data"
_RARE_TIES = 0.02

_same_start = cache.cached("Finding the teams with that start")(hot_starts.same_start)
_projection = cache.cached("Projecting the season")(hot_starts.project_season)


@report.view
def calculator(page: report.Report, league: League) -> None:
    # On a phone the side column falls below the chart, and the record is the first thing to type.
    with page.top, st.container(horizontal=True):
        about = "Wins-losses, and then any ties or the NHL's overtime losses. In soccer, won-drawn-lost."
        example = _example(league)
        typed = controls.typed("Won-lost record", "record", example, placeholder=example, help=about)
        about = "Leagues differ in how much a game says. The last choice measures it in the data in use."
        sports = [*known_sports(), _THIS_DATA]
        own = league.sport or (_THIS_DATA if len(league.played) else None)
        source = controls.choice("As in", "record_league", sports, default=own, help=about)
        sport = league.sport if source == _THIS_DATA else source
        usual = min(length_today(sport) or _longest_season(league), LONGEST_SEASON)
        length = controls.amount(
            "Games in the season", "record_season", 1, LONGEST_SEASON, usual, measure=(sport, usual),
            help="Regular-season games for one team; at first, as in today's season.",
        )  # fmt: skip
    if source == _THIS_DATA:
        prior, points = _estimated_prior(league), shared.table_points(league)
    else:
        prior, points = hot_starts.constant_prior(sport), hot_starts.sport_points(sport_facts(sport))
    record = hot_starts.parse_record(typed, sport, points)
    outlook = hot_starts.judge_record(record, sport, length, prior, points)
    most, likely = int(length * points.win), round(outlook.final_wins.value)
    label, about = f"{points.unit.capitalize()} to reach", "For an over/under of 10.5, choose 11."
    total = controls.slider(label, "win_total", 0, most, likely, help=about, measure=most)
    frame.note(
        f"{prior.source} The games left are against average teams. This knows only the record, so it "
        "differs from the luck table, which also knows margins, opponents and earlier seasons."
    )
    so_far = points.record(*record)
    if points.unit == "points":
        so_far += f" ({count(outlook.wins, 'point')})"
    elif record.games:
        so_far += f" ({shared.pct(outlook.wins / record.games)})"
    basis = league if source == _THIS_DATA else f"{sport} constants: add {prior.games:g} average games"
    _show_outlook(page, outlook, f"At {so_far}, it is really about", total, basis)
    final = f"Final {points.unit}"
    odds = outlook.table().set_axis([final, "Chance", "Or more"], axis=1)
    page.table(odds, f"final_{points.unit}", {final: "%g", "Chance": "percent", "Or more": "percent"})
    if sport == league.sport:
        with suppress(MissingData):
            _past_teams(page, league, record)


@report.view
def projections(page: report.Report, league: League) -> None:
    played, after, length = shared.games_played(league), None, None
    season = controls.season("projected_season", list(played))
    most = int(played[season].max())
    if league.standings.empty:
        label = "After this many games"
        about = "Nothing that happened after a team's own game of this number is used for it."
        after = controls.slider(label, "projected_after", 0, most, most, help=about, measure=league.name)
    if league.sport not in known_sports() and not league.games["home_score"].hasnans:
        length = controls.amount(
            "Games in the season", "projected_length", most, max(most, LONGEST_SEASON), most,
            help="The data lists no games to come, so say how many a team plays in all.", measure=league.name,
        )  # fmt: skip
    projection = _projection(league, None, season, after, None if length == most else length)
    team = controls.team(sorted(projection.outlooks), default=projection.teams.index[0])
    frame.note(" ".join(projection.notes))
    outlook, games = projection.outlooks[team], cache.seasons(league, season, season)
    opening = f"At {projection.record(team)}, {team} looks like"
    _show_outlook(page, outlook, opening, round(outlook.final_wins.value), games, team)
    rates, unit = {"talent": "True level, as win%", "rest_win_pct": "Win% to come"}, outlook.points.unit
    headers = {"team": "Team", **shared.record_headers(outlook.points), "games_left": "Games left", **rates}
    rows = report.headed(projection.teams.reset_index(), headers | {f"final_{unit}": f"Final {unit}"})
    page.table(rows, f"projections_{season}", dict.fromkeys(rates.values(), "%.3f"))


def _show_outlook(
    page: report.Report, outlook: Outlook, opening: str, total: int, data: League | str, team: str = ""
) -> None:
    """A team's true level, how its games left should go, and the chance of each final total."""
    points, final = outlook.points, outlook.final_wins
    rate, ahead = partial(shared.rate, points=points), "Its season is over."
    stats = [frame.estimate("True level", outlook.talent, rate, "Against an average team.")]
    if outlook.games_left:
        ties_matter = points.unit == "wins" and (outlook.tie_rate > _RARE_TIES or outlook.wins % 1)
        caveat = " (a tie counts half)" if ties_matter else ""
        ahead = f"Expect about {final.value:.1f} {points.unit}{caveat} in all."
        about = "The interval's ends fall between totals, so that it holds just 80%."
        settled = not outlook.wins < total <= outlook.totals[-1]
        stats += [
            frame.estimate(f"The {count(outlook.games_left, 'game')} left", outlook.rest_win_pct, rate),
            frame.estimate(f"Final {points.unit}", final, ".1f", about),
            frame.Stat(f"Chance of {total} or more", chance_text(outlook.chance_of_reaching(total), settled)),
        ]
    page.answer(f"{opening} {shared.team_of_level(outlook.talent.value, points)}. {ahead}", *stats)
    figure = final_totals(pd.Series(outlook.chances, outlook.totals), total, points.unit)
    page.chart(figure, data, "The chance of each final total", subject=team)


def _example(league: League) -> str:
    """A hot start, in the league's own notation."""
    points = shared.table_points(league)
    if points.unit == "points":
        return points.record(7, 2, 1)
    return "3-1" if not league.sport and 0 < league.season_games <= 10 else "8-2"


def _longest_season(league: League) -> int:
    """From the schedule or, in a standings table, the records."""
    return league.season_games or max(int(games.max()) for games in shared.games_played(league).values())


def _past_teams(page: report.Report, league: League, record: WinLossRecord) -> None:
    past, points = _same_start(league, record), shared.table_points(league)
    rest = mean(past["rest"])
    page.foot.caption(
        f"In this data {count(len(past), 'team')} began so, then went {shared.rate(rest.value, points)} "
        f"({interval(rest)}); {past['kept_pace'].sum()} kept up the pace. That is a noisier guide than ours."
    )
    headers = {"season": "Season", "team": "Team"} | shared.record_headers(points)
    headers |= {"rest_games": "Games afterwards", "rest": "Pace afterwards"}
    if (box := page.foot.expander("The teams that began so", key="same_start", on_change="rerun")).open:
        with box:
            frame.table(report.headed(past, headers), "same_start", {"Pace afterwards": "%.3f"})


@cache.cached("Measuring the spread of talent")
def _estimated_prior(league: League) -> Prior:
    return hot_starts.estimate_prior(hot_starts.final_records(league), league.sport)

"""One team's season, part by part. Each part links to the page that explains it."""

from functools import partial
from math import isfinite

import pandas as pd
import streamlit as st

from sportsreg_core.games import League, sport_of, team_name
from sportsreg_core.margins import suits_scorelines
from sportsreg_core.season import (
    SeasonForecast,
    check_record,
    games_left,
    spread_record,
    stats_against_talent,
    team_results,
)
from sportsreg_ui import cache, frame, headline, margin_models, models, navigation
from sportsreg_ui.charts import team as charts
from sportsreg_ui.charts.hot_starts import final_totals
from sportsreg_ui.charts.lines import ratings_by_week
from sportsreg_ui.charts.season import rating_text
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number, plain
from sportsreg_ui.views.hot_start.shared import rate, team_of_level
from sportsreg_ui.views.season import shared

_VERDICTS = {
    "flatters": "their record flatters them",
    "undersells": "they are better than their record",
    "fits": "their record is about right",
}


def show(league: League) -> None:
    """Tell the chosen team's story."""
    top, main, side = frame.layout()
    with side:
        chooser = st.container()
        choice = shared.choose_season(league, any_week=False)
        forecast = shared.forecast_of(league, choice)
        with chooser:
            team = shared.choose_team(league, forecast)
        _quarterback(forecast, team)
        shared.show_notes(forecast)
        navigation.link("season", "Every team's chances")
        navigation.link("model_builder", "How the ratings work", model_builder_view="Power ratings")
    with top:
        _answer(league, forecast, team)
    season = cache.seasons(league, choice.season, choice.season)
    with main:
        history = _rating_history(league, choice.use_lines, choice.season)
        chart = ratings_by_week(history, [team], league.sport)
        frame.chart(
            chart, season, alt="Rating by week, with its 80% band", subject=team_name(league.sport, team)
        )
    _results(season, team)
    _luck(league, choice.season, team)
    _games_left(league, forecast, team, choice.use_lines)
    _final_total(season, forecast, team)


def _heading(words: str) -> None:
    st.markdown(f"##### {plain(words)}", anchors=False)


def _answer(league: League, forecast: SeasonForecast, team: str) -> None:
    check, row = check_record(forecast, team), forecast.table.loc[team]
    name, points = team_name(league.sport, team), forecast.schedule.rules.points
    show, level = partial(rate, points=points), team_of_level(check.talent.value, points)
    sentence = f"Before their first game, {name} look like {level}."
    if isfinite(check.pace):
        pace = show(check.pace) + " points a game" * (points.unit == "points")
        sentence = f"At {row['record']} ({pace}), {name} look like {level}: {_VERDICTS[check.verdict]}."
    stats = [
        headline.estimate("True level", check.talent, show, "Against an average team."),
        headline.estimate(
            f"Rating, {check.rank} of {len(forecast.table)}",
            check.rating,
            partial(rating_text, forecast=forecast),
            "The margin expected against an average team at a neutral site.",
        ),
    ]
    if not forecast.schedule.regular_season_over:
        spread = f"80%: {row['low']:g} to {row['high']:g}"
        stats.append(
            Stat(f"Final {forecast.unit}", number(forecast.table[forecast.unit][team], ".1f"), spread)
        )
    prize = forecast.closest_race(team)
    stats.append(Stat(forecast.prizes[prize].label, shared.chance_of(forecast, team, prize)))
    shared.answer(forecast, sentence, *stats)


def _quarterback(forecast: SeasonForecast, team: str) -> None:
    starters = forecast.strengths.starters
    if team in starters.index:
        name, value, sd = (starters[column][team] for column in ("quarterback", "value", "sd"))
        worth = f"is worth {number(value, '+.1f')} points a game against a replacement (SD {sd:.1f})"
        worth = worth if isfinite(sd) else "has yet to start, and so counts as a replacement"
        st.markdown(plain(f"The rating assumes {name} at quarterback, who {worth}."))
        if pd.notna(other := starters["replaces"][team]):
            frame.note(f"He is named in place of {other}. Until he has started, half of that change counts.")


def _games_left(league: League, forecast: SeasonForecast, team: str, use_lines: bool) -> None:
    if not forecast.schedule.coming.any():
        return
    model = None if suits_scorelines(league) else margin_models.margin_model(league)
    ratings, predicted = models.ratings(league, use_lines), models.chances(league, use_lines)
    games = games_left(forecast, ratings, predicted, model, team)
    _heading("Games left")
    names = {
        "week": sport_of(league).week_name.capitalize(), "date": "Date", "opponent": "Opponent",
        "venue": "Venue", "rating_gap": "Rating gap", "home_advantage": "+ Home advantage",
        "other": "+ Rest and starters", "expected_margin": "= Mean margin", "fair_line": "Fair line",
        "chance": "Chance to win", "draw": "Chance to draw",
    }  # fmt: skip
    unused = [name for name in ("other", "draw") if not games[name].abs().max() > 0.01]
    rows = games.drop(columns=unused).dropna(axis="columns", how="all").rename(columns=names)
    signed = "%+.1f" if forecast.strengths.noise_sd > 5 else "%+.2f"
    formats = {name: "percent" if "Chance" in name else signed for name in list(names.values())[4:]}
    frame.table(rows, "games_left", formats, empty="The data lists none for this team.")
    if "Fair line" in rows:
        frame.note(
            "The ratings add up to a mean margin. The fair line, minus for a favourite, has half the chance "
            "on each side. They differ because results bunch on a few margins, and routs pull on the mean."
        )
    with st.container(horizontal=True):
        navigation.link("margins", "From a margin to a line")
        navigation.link("this_week", "This week's prices")


def _final_total(season: League, forecast: SeasonForecast, team: str) -> None:
    if forecast.schedule.regular_season_over:
        return
    _heading(f"Final {forecast.unit}")
    totals = forecast.totals(team)
    chart = final_totals(totals.pmf, round(totals.fair_margin), forecast.unit)
    frame.chart(chart, season, alt="The chance of each final total", subject=team_name(season.sport, team))
    with st.container(horizontal=True):
        navigation.link("season", "Price a season bet", season_view="Season bets", team=team)
        navigation.link("hot_start", "How much of a start is real?")


def _results(season: League, team: str) -> None:
    results = team_results(season, season.season_labels[0], team)
    if results.empty:
        return
    against_spread = bool(results["cover"].notna().any())
    covered, failed, pushed = spread_record(results)
    record = f"{covered}-{failed}" + (f"-{pushed}" if pushed else "")
    _heading(f"Against the spread: {record}" if against_spread else "Results")
    measured = "Margin against the closing spread" if against_spread else "Margin"
    chart = charts.game_by_game(results, "cover" if against_spread else "margin", measured)
    left, right = st.columns(2)
    with left:
        frame.chart(chart, season, alt=f"{measured}, game by game", subject=team_name(season.sport, team))
    names = {"game_number": "game", "points_for": "for", "points_against": "against"}
    rows = (
        results.drop(columns="week")
        .dropna(axis="columns", how="all")
        .rename(columns=names)
        .rename(columns=str.capitalize)
    )
    with right:
        frame.table(rows, "results", dict.fromkeys(rows.select_dtypes("float").columns, "%g"))
    if against_spread:
        with left:
            navigation.link("half_life", "Do hot teams keep covering?", half_life_view="Fades")


def _luck(league: League, season: int, team: str) -> None:
    _heading("Where the luck has been")
    stats = _stats(league, season)
    stats = stats[stats["team"] == team].sort_values("luck", ascending=False)
    if stats.empty:
        frame.note("There are too few games yet to tell luck from talent in any stat.")
        return
    left, right = st.columns(2)
    with left:
        data, name = cache.seasons(league, season, season), team_name(league.sport, team)
        frame.chart(charts.luck(stats), data, alt="Each stat against its talent", subject=name)
        settings = {"team": team, "metric": stats["label"].iloc[0], "talent_season": str(season)}
        navigation.link("half_life", "Follow a stat game by game", half_life_view="Team season", **settings)
    names = {
        "label": "Stat",
        "figure": "This season",
        "talent": "Talent",
        "low": "80% low",
        "high": "80% high",
    }
    with right:
        formats = dict.fromkeys(list(names.values())[1:], "%.4g")
        frame.table(stats[list(names)].rename(columns=names), "luck", formats)


@cache.cached("Following the ratings")
def _rating_history(league: League, use_lines: bool, season: int) -> pd.DataFrame:
    return models.ratings(league, use_lines).history(season)


@cache.cached("Setting each stat against its talent")
def _stats(league: League, season: int) -> pd.DataFrame:
    return stats_against_talent(league, season)

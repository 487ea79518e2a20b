"""One team's season, part by part. Each part links to the page that explains it."""

from contextlib import suppress
from functools import partial
from math import isfinite

import pandas as pd
import streamlit as st

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League, team_name
from sportsreg_core.season import SeasonForecast, team_games, true_levels
from sportsreg_core.stats import BAND, Estimate
from sportsreg_ui import controls, frame, navigation, report
from sportsreg_ui.charts.lines import ratings_by_week
from sportsreg_ui.text import number, plain
from sportsreg_ui.views.hot_start.luck import show_lucky_stats
from sportsreg_ui.views.hot_start.shared import rate, team_of_level
from sportsreg_ui.views.season.choice import SeasonChoice, chance_of, choose_season

_VERDICTS = {
    "flatters": "their record flatters them",
    "undersells": "they are better than their record",
    "fits": "their record is about right",
}
_HEADERS = {name: name.capitalize() for name in ("date", "opponent", "venue", "scored", "allowed")}
_HEADERS |= {"line": "Spread", "cover": "Covered by", "chance": "Chance to win", "draw": "Chance to draw"}


@report.view
def show(page: report.Report, league: League) -> None:
    """Tell the chosen team's story."""
    chooser, choice = st.container(), choose_season(league)
    with chooser:
        team = choice.choose_team()
    # These take longer than all the rest, so they wait to be asked for.
    with_stats = controls.toggle("Lucky stats", "team_luck", help="The stats that are mostly luck.")
    _quarterback(choice.forecast(), team)
    choice.show_notes()
    link = {"team": team, **choice.link}
    navigation.link("season", "Every team's chances", **link)
    navigation.link("season", "If they win out", season_view="What if", season_run="Win out", **link)
    navigation.link("season", "Price a season bet", season_view="Season bets", **link)
    navigation.link("hot_start", "Every team's luck", hot_start_view="Luck table", **link)
    _answer(page, choice, team)
    with page.main:
        with suppress(MissingData):
            _luck(choice, team, with_stats)
        alt = f"{team_name(league.sport, team)}: rating by week, with its 80% band"
        choice.chart(ratings_by_week(choice.ratings_by_week(), [team], league.sport), alt)
        _games(league, team_games(choice.forecast(), team))


def _answer(page: report.Report, choice: SeasonChoice, team: str) -> None:
    forecast = choice.forecast()
    check, schedule = true_levels(forecast).loc[team].to_dict(), forecast.schedule
    talent = Estimate(check["talent"], check["talent_low"], check["talent_high"], BAND)
    name, points = team_name(choice.league.sport, team), schedule.rules.points
    show, level = partial(rate, points=points), team_of_level(talent.value, points)
    row, ahead = choice.standings().loc[team].to_dict(), forecast.table.loc[team].to_dict()
    sentence = f"Before their first game, {name} look like {level}."
    if isfinite(check["pace"]):
        pace = show(check["pace"]) + (" points a game" if points.unit == "points" else "")
        sentence = f"At {ahead['record']} ({pace}), {name} look like {level}: {_VERDICTS[check['verdict']]}."
    if team == schedule.champion:
        sentence += " They won the title."
    standing = [row.get("group"), "points" in row and f"{row['points']:g} points"]
    stats = [
        frame.Stat("Place", f"{row['place']:g}", ", ".join(str(part) for part in standing if part) or None),
        frame.estimate("True level", talent, show, "Against an average team."),
    ]
    if not schedule.regular_season_over:
        spread = f"80% range: {ahead['low']:g} to {ahead['high']:g}"
        stats.append(frame.Stat(f"Forecast {forecast.unit}", f"{ahead[forecast.unit]:.1f}", spread))
    prize = forecast.closest_race(team)
    stats.append(frame.Stat(forecast.prizes[prize].label, chance_of(forecast, team, prize)))
    page.answer(sentence, *stats, note=choice.warning)


def _luck(choice: SeasonChoice, team: str, with_stats: bool) -> None:
    rows, unit = choice.luck(with_stats=with_stats).loc[[team]], choice.forecast().unit
    deserved, luck, close = rows[[f"expected_{unit}", "luck", "close_record"]].iloc[0]
    frame.note(
        f"Their scoring deserves {deserved:.1f} {unit}, so luck has been worth {number(luck, '+.1f')}. "
        f"In close games they are {close}."
    )
    if with_stats:
        show_lucky_stats(choice.league, rows)
        settings = {"half_life_view": "Team season", "team": team, "talent_season": str(choice.season)}
        navigation.link("half_life", "Follow any stat game by game", **settings)


def _quarterback(forecast: SeasonForecast, team: str) -> None:
    starters = forecast.strengths.starters
    if team in starters.index:
        name, value, sd = (starters[column][team] for column in ("quarterback", "value", "sd"))
        worth = f"is worth {number(value, '+.1f')} points a game against a replacement, give or take {sd:.1f}"
        worth = worth if isfinite(sd) else "has yet to start, and so counts as a replacement"
        st.markdown(plain(f"The rating assumes {name} at quarterback, who {worth}."))
        if pd.notna(other := starters["replaces"][team]):
            frame.note(f"He is named in place of {other}. Until he has started, half of that change counts.")


def _games(league: League, games: pd.DataFrame) -> None:
    cover, played = games["cover"].dropna(), games["chance"].isna()
    parts = {"Games left": games[~played], "Results": games[played]}
    names = [name for name, rows in parts.items() if len(rows)] or ["Results"]
    shown = controls.switch("Games", "team_games", names, help="Those to come, or those played.")
    if len(cover):
        record = f"{(cover > 0).sum()}-{(cover < 0).sum()}-{(cover == 0).sum()}".removesuffix("-0")
        frame.note(f"Results: {record} against the spread.")
    rows = parts[shown] if games["draw"].max() > 0.02 else parts[shown].drop(columns="draw")
    rows = report.headed(rows, {"week": league.rules.week_name.capitalize(), **_HEADERS})
    formats = {name: "percent" if "Chance" in name else "%g" for name in rows.select_dtypes("float").columns}
    frame.table(rows, shown, formats)

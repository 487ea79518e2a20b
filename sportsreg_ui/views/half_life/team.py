"""How did one team's or player's season go, and did talent shift?"""

import streamlit as st

from sportsreg_core.games import League, Metric
from sportsreg_core.reversion import BAND, ChangePoint, TalentSeason, TeamSeason
from sportsreg_core.stats import Estimate
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, report, wording
from sportsreg_ui.charts import streaks
from sportsreg_ui.views.half_life import common


@report.view
def show(page: report.Report, league: League) -> None:
    season = common.followed(league, common.pick_metric(league), common.pick_season(league))
    team, window = season.of(_pick_team(league, season)), common.pick_window(league)
    if league.position:
        frame.note(common.NO_PROPS)
    _answer(page, team, season.metric)
    names = "A line with a name is a change of starting quarterback." if team.new_quarterbacks else ""
    chart = streaks.team_season(team, season.metric, window, league.sport)
    games, alt = cache.seasons(league, team.season, team.season), "The season game by game"
    page.chart(chart, games, f"{alt}, and the true level as known then", f"{season.fitted_on} {names}")
    sport = wording.sport()
    headers = {"game_number": "Game", "week": sport.week_name.capitalize(), "club": "Team"}
    headers |= {"opponent": "Opponent", "quarterback": (sport.starter or "starter").capitalize()}
    headers |= {"attempts": "Attempts"} if season.metric.attempts else {}
    headers |= {"value": "Value", "streak": "Streak", **common.TRUE_LEVEL}
    rows = report.headed(team.table(window), headers)
    page.table(rows, f"{team.team} {season.metric.label} {team.season}", {"Attempts": "%.0f"})


def _pick_team(league: League, season: TalentSeason) -> str:
    # Neither the team shown first nor a chosen one gives way to another when the metric or season changes.
    first = st.session_state.setdefault(f"first_team_{league.digest}", season.most_changed_team)
    first = first if first in season.teams else season.most_changed_team
    if not league.position:
        return controls.team(_teams(league), default=first)
    about = "Type to search. A player's talent is followed from team to team."
    return controls.choice("Player", "player", _teams(league), default=first, help=about, always_linked=True)


def _answer(page: report.Report, team: TeamSeason, metric: Metric) -> None:
    def figure(value: float) -> str:
        return common.figure(value, metric, team.fit.noise_sd if team.fit else abs(team.average) / 5)

    label, season = common.in_sentence(metric.label), wording.season(team.season)
    sentence = f"{team.team} averaged {figure(team.average)} in {label} in {season}"
    average = frame.Stat("Average", figure(team.average), count(len(team.games), "game"))
    if team.fit is None:
        page.answer(f"{sentence}.", average)
        return
    last = team.games.iloc[-1]
    level = Estimate(last["talent"], last["low"], last["high"], BAND)
    shift = _on_shift(team.change_point, last["game_number"])
    about = "Against an average opponent"
    about_level = f"{about}, from this and earlier seasons' games."
    about_next = f"{about}. A player's range is for a game with the usual share of attempts."
    page.answer(
        f"{sentence}; the true level after those games was about {figure(level.value)}. {shift}",
        average,
        frame.estimate("True level now", level, figure, about_level),
        frame.estimate("Next game", team.next_game, figure, about_next),
        frame.Stat("League average", figure(last["league_mean"])),
    )


def _on_shift(change: ChangePoint | None, latest_game: int) -> str:
    if change is None:
        return "The games show no clear shift."
    shift = f"shift {'up' if change.rise else 'down'} from game {change.first_game}"
    if change.last_game == latest_game:
        return f"A {shift} may be the new normal."
    return f"A {shift} was flagged up to game {change.last_game}, but not since."


@cache.cached("Listing the teams")
def _teams(league: League) -> list[str]:
    return sorted(league.regular_season["team"].unique())

"""Who is running hot or cold beside their true level: teams in their latest games, players in a season."""

from contextlib import suppress

import pandas as pd

from sportsreg_core import reversion
from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.reversion import COLD, FAR, HOT, THRESHOLDS, ReversionFit, SeasonForm
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, report, wording
from sportsreg_ui.charts.streaks import beside_talent
from sportsreg_ui.frame import Stat
from sportsreg_ui.views.half_life import common, fades, subject

AGAINST, OURS, TEXTBOOK = "hot_against", "Its true level", "League average"
_TEXTBOOK_THRESHOLD = 1.5

_replayed = cache.fitted("Replaying earlier seasons")(reversion.replay_form)


@report.view
def of_teams(page: report.Report, league: League) -> None:
    about = "The textbook fades any streak far from the league's average. Ours allows for how good a team is."
    ours = controls.switch("Hot or cold beside", AGAINST, [OURS, TEXTBOOK], help=about) == OURS
    threshold = controls.slider(
        "Threshold, in times the usual luck", "fade_threshold", THRESHOLDS[0], THRESHOLDS[-1],
        FAR if ours else _TEXTBOOK_THRESHOLD, step=THRESHOLDS[1] - THRESHOLDS[0],
        help="How far a streak must stand out. At 1 it is off by as much as luck usually puts it.",
    )  # fmt: skip
    (_beside_true_level if ours else fades.show)(page, league, threshold, common.pick_window(league))


def _beside_true_level(page: report.Report, league: League, threshold: float, window: int) -> None:
    name = common.pick_metric(league, "form_metric", default="scoring_margin")
    better, season = common.pick_direction(league, name), common.pick_season(league)
    # This refits a dozen seasons, so it waits to be asked for.
    about = "Bet against the hot teams and on the cold ones after every game of the last 12 seasons."
    graded = league.has_lines and controls.toggle("Has fading them paid?", "form_graded", help=about)
    form, games = _form(league, season, name, better), count(window, "game")
    teams = form.over(window, threshold=threshold).teams
    when = f"over the latest {games} of {wording.season(season)}"
    sentence, stats = hot_and_cold(teams, "recent", form.fit, when)
    note = "The market may know all this already."
    if graded or not league.has_lines:
        note += " Grading it takes lines and an earlier season."
    replayed = _replayed(league, season, name, better) if graded else {}
    picks = [each.picks(window, threshold) for each in replayed.values()]
    if picks and (record := fades.graded(league, pd.concat(picks))):
        verdict, figures = fades.as_bets(record)
        stats += figures
        note = f"The bets follow this very list after every game of {wording.season(*replayed)}: against "
        note += f"each hot team and on each cold one in its next game. {verdict}"
    page.answer(sentence, *stats)
    chart = beside_talent(teams, "recent", f"Last {games}", form.fit.metric)
    alt = "Each team's latest games beside its true level"
    page.chart(chart, cache.seasons(league, season, season), alt, note)
    headers = {"team": "Team", "recent": "Recent games", **common.TRUE_LEVEL}
    headers |= {"luck": "Gap", "z": "Times the usual luck", "status": "Status"}
    page.table(report.headed(teams.reset_index(), headers), f"hot and cold {form.fit.metric.label} {season}")


@report.view
def of_players(page: report.Report, league: League) -> None:
    name = common.pick_metric(league)
    better, season = common.pick_direction(league, name), common.pick_season(league)
    followed = common.followed(league, name, season)
    frame.note(common.NO_PROPS)
    players, metric = followed.due_to_regress(better), followed.metric
    when = f"in {wording.season(season)}, among {subject.players_at(str(league.position))}"
    sentence, stats = hot_and_cold(players, "so_far", followed.fitted(), when)
    page.answer(sentence, *stats)
    page.chart(
        beside_talent(players, "so_far", "So far", metric),
        cache.seasons(league, season, season),
        "Players' figures so far beside their true level",
        f"Players with under {followed.qualifying_attempts:,.0f} {metric.attempts_name} are left out. A hot "
        "or cold figure lies outside the range of the true level, which allows for opponents and earlier "
        f"seasons. {followed.fitted_on}",
    )
    headers = {"team": "Player", "club": "Team", "games": "Games"}
    headers |= {"attempts": "Attempts"} if metric.attempts else {}
    headers |= {"so_far": "So far", **common.TRUE_LEVEL, "gap": "Gap", "status": "Status"}
    rows = report.headed(players.reset_index(), headers)
    page.table(rows, f"due to regress {league.position} {metric.label} {season}", {"Attempts": "%.0f"})


def hot_and_cold(rows: pd.DataFrame, column: str, fit: ReversionFit, when: str) -> tuple[str, list[Stat]]:
    """The answer for a list in order of luck: its hottest and coldest, but for any whose form may last."""
    clauses, stats = [], []
    for status, end, outlook in ((HOT, 0, "worse"), (COLD, -1, "better")):
        found = rows[rows["status"] == status]
        stats.append(Stat(status, f"{len(found)} of {len(rows)}", f"likely to get {outlook}"))
        if found.empty:
            clauses.append(f"nobody is clearly {status.lower()}")
            continue
        row = found.iloc[end]
        shown, level = (common.figure(row[each], fit.metric, fit.noise_sd) for each in (column, "talent"))
        clauses.append(f"{row.name} is {status.lower()} ({shown} against a true level of {level})")
    return f"In {common.in_sentence(fit.metric.label)} {when}, {' and '.join(clauses)}.", stats


@cache.fitted("Estimating every team's true level")
def _form(league: League, season: int, metric: str, better: int) -> SeasonForm:
    """Fitted on earlier seasons, as the list that is graded is, if there are any."""
    with suppress(MissingData):
        return reversion.season_form(league, season, metric, fit_on_earlier=True, better=better)
    return reversion.season_form(league, season, metric, better=better)

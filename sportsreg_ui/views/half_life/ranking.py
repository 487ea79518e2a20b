"""Which stats are talent, and which are luck?"""

from math import inf, isfinite, nan

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.reversion import LEVEL, LUCK, UNKNOWN, rank_metrics
from sportsreg_core.stats import Estimate
from sportsreg_ui import controls, frame, report
from sportsreg_ui.cache import fitted
from sportsreg_ui.charts import metric_ranking
from sportsreg_ui.views.half_life import common

_SHARE, _STABILISE, _HALF_LIFE = "Share that is real", "Games to stabilise", "Half-life"
_MOST_REASONS = 3
_ENDS = {"": "", "_low": ", low", "_high": ", high"}


def _with_ends(column: str, title: str) -> dict[str, str]:
    return {column + end: title + words for end, words in _ENDS.items()}


_NAMES = {"label": "Metric", "verdict": "Over a season"}
_SHOWN = {
    _SHARE: _with_ends("real_share", "Real share"),
    _STABILISE: _with_ends("stabilization", _STABILISE) | {"stabilization_attempts": "Attempts to stabilise"},
    _HALF_LIFE: _with_ends("half_life", "Talent half-life")
    | {"textbook_half_life": "Textbook half-life", "shuffled_half_life": "Textbook on shuffled games"},
}
_SAVED = _NAMES | _SHOWN[_SHARE] | _SHOWN[_STABILISE] | _SHOWN[_HALF_LIFE]
_SAVED |= _with_ends("talent_sd", "Spread of true levels") | {"team_games": "Games measured"}
_FORMATS = dict.fromkeys(_SHOWN[_SHARE].values(), "percent") | {"Attempts to stabilise": "%.0f"}

_ranking = fitted("Telling talent from luck in every metric")(rank_metrics)


@report.view
def show(page: report.Report, league: League) -> None:
    about = (
        "How much of a streak is left in the next game; how many games make an average half talent; "
        "or how many games it takes for half of a real edge to fade."
    )
    of_players = league.position is not None
    usual = _STABILISE if of_players else _SHARE
    measure = controls.choice("Rank by", "rank_by", list(_SHOWN), default=usual, help=about)
    window = common.USUAL_WINDOW if measure == _STABILISE else common.pick_window(league)
    seasons = common.pick_seasons(league)
    about = "Leave empty for the usual ones, 30 at most. Any column, or a rate of two, can be ranked."
    names = common.pick_metrics(league, "Only these metrics", "ranked", 0, help=about)

    ranking = _ranking(seasons, names)
    table = ranking.table(window, shuffled=measure == _HALF_LIFE)
    if measure == _SHARE:
        sentence, chart = _on_shares(table, window), metric_ranking.real_shares(table, window)
        note = "The rest of a streak is luck. It counts only games with a value, such as close games."
    elif measure == _STABILISE:
        table = table.sort_values(["stabilization", "stabilization_low"])
        sentence = _on_stabilising(table, of_players)
        chart = metric_ranking.stabilization(table, ranking.season_games, of_players)
        note = f"A season's average is mostly talent if this takes under {ranking.season_games} games."
    else:
        table = table.sort_values("half_life_low", ascending=False)
        sentence, chart = _on_half_lives(table), metric_ranking.half_lives(table, window)
        note = "Ranked by the least that each half-life can be."
    lucky = f"{(table['verdict'] == LUCK).sum()} of {len(table)}"
    page.answer(sentence, frame.Stat("Mostly luck", lucky, f"even over {ranking.season_games} games"))
    regulars = ["Games are those of a regular player."] if of_players else []
    note = " ".join([note, *regulars, *ranking.left_out[:_MOST_REASONS]])
    page.chart(chart, seasons, f"Metrics ranked by {measure.lower()}", note)
    name = f"{league.position or 'team'} stats talent or luck"
    shown = report.headed(table.replace(inf, nan), _NAMES | _SHOWN[measure])
    with page.foot:
        frame.table(shown, name, _FORMATS, with_download=False)
        frame.download(lambda: report.headed(ranking.table(window).replace(inf, nan), _SAVED), name)
        frame.note(f"Low to high is the {LEVEL:.0%} range, left empty where this data sets no limit.")


def _on_shares(table: pd.DataFrame, window: int) -> str:
    first, last = (
        f"about {share:.0%}" if share >= 0.005 else "next to none"
        for share in table["real_share"].iloc[[0, -1]]
    )
    sentence = f"Of {common.a(window)} streak in {_label(table, 0)}, {first} is real"
    if len(table) > 1:
        sentence += f"; in {_label(table, -1)}, {last}"
    unsure = (table["verdict"] == UNKNOWN).mean() > 0.5
    return sentence + (". These are too few games to be sure." if unsure else ".")


def _on_stabilising(table: pd.DataFrame, by_attempts: bool) -> str:
    def needs(place: int) -> str:
        games = _estimate(table, "stabilization", place)
        attempts, name = table[["stabilization_attempts", "attempts"]].iloc[place]
        known = by_attempts and isfinite(attempts + games.high)
        return common.about(games) + (f" ({attempts:,.0f} {name})" if known else "")

    first, last = needs(0), needs(-1)
    slowest = f"; in {_label(table, -1)}, {last}" if len(table) > 1 else ""
    return f"To be half talent, an average in {_label(table, 0)} needs {first}{slowest}."


def _on_half_lives(table: pd.DataFrame) -> str:
    half_life = _estimate(table, "half_life", 0)
    if half_life.low == 0:
        return "These games cannot tell how long talent lasts, since they may show no talent at all."
    sentence = f"A real edge in {_label(table, 0)} takes {common.about(half_life)} to fade by half."
    textbook, shuffled = table[["textbook_half_life", "shuffled_half_life"]].iloc[0]
    if isfinite(textbook + shuffled):
        sentence += f" The textbook says {common.games(textbook)}, and {common.games(shuffled)} of pure luck."
    return sentence


def _label(table: pd.DataFrame, place: int) -> str:
    return common.in_sentence(table["label"].iloc[place])


def _estimate(table: pd.DataFrame, column: str, place: int) -> Estimate:
    value, low, high = (table[column + end].iloc[place] for end in _ENDS)
    return Estimate(value, low, high, LEVEL)

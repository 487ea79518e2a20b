"""Which players are due to regress?"""

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.reversion import BAND, COLD, HOT, TalentSeason
from sportsreg_core.words import count
from sportsreg_ui import cache, frame, wording
from sportsreg_ui.charts import streaks
from sportsreg_ui.charts.dots import both_ends
from sportsreg_ui.views.half_life import common

_MOST_DRAWN = 100
_COLUMNS = {
    "club": "Team", "games": "Games", "attempts": "Attempts", "so_far": "So far", "talent": "Talent",
    "low": "Talent, low", "high": "Talent, high", "gap": "Gap", "status": "Status",
}  # fmt: skip


def show(league: League) -> None:
    top, main, side = frame.layout()
    with side:
        metric = common.pick_metric(league)
        better = common.pick_direction(league, metric)
        season = common.pick_followed_season(league, metric)
        frame.note(common.NO_PROPS)
    players = season.due_to_regress(better)
    hot, cold = ((players["status"] == status).sum() for status in (HOT, COLD))
    fewest = count(season.qualifying_attempts, "attempt" if season.metric.attempts else "game")
    outside = f"Players whose figure lies outside the {BAND:.0%} interval of their talent."
    with top:
        frame.answer(
            _sentence(season, players),
            frame.Stat("Qualified", f"{len(players):,}", f"with {fewest} or more"),
            frame.Stat("Hot", str(hot), "likely to get worse", outside),
            frame.Stat("Cold", str(cold), "likely to get better", outside),
        )
    with main:
        drawn = players if len(players) <= _MOST_DRAWN else both_ends(players)
        chart = streaks.beside_talent(drawn, "so_far", "So far", season.metric)
        shown = cache.seasons(league, season.season, season.season)
        frame.chart(chart, shown, alt="Qualified players' figures so far beside their talent")
        frame.note(f"Talent allows for opponents and earlier seasons, where known. {season.fitted_on}")
    columns = [column for column in _COLUMNS if column != "attempts" or season.metric.attempts]
    table = players[columns].dropna(axis="columns", how="all").rename(columns=_COLUMNS)
    name = f"due to regress {league.position} {season.metric.label} {season.season}"
    frame.table(table.reset_index(names="Player"), name, {"Attempts": "%.0f"})


def _sentence(season: TalentSeason, players: pd.DataFrame) -> str:
    def figures(place: int) -> str:
        so_far, talent = (
            common.figure(players[each].iloc[place], season.metric, season.fit.noise_sd if season.fit else 0)
            for each in ("so_far", "talent")
        )
        return f"{so_far} against {talent}"

    return (
        f"In {common.in_sentence(season.metric.label)} in {wording.season(season.season)}, "
        f"{players.index[0]} has most outrun his talent ({figures(0)}), and {players.index[-1]} has fallen "
        f"furthest short ({figures(-1)})."
    )

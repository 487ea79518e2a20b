"""Does betting against a streak pay? The textbook's fades, and the record of any list of fades."""

import pandas as pd

from sportsreg_core.betting.backtests import BetRecord, fade_bets
from sportsreg_core.games import League
from sportsreg_core.reversion import FadeHistory, FadeResults, FadeSignals, fade_history
from sportsreg_core.words import count, listed
from sportsreg_ui import controls, frame, report
from sportsreg_ui.cache import fitted
from sportsreg_ui.charts import streaks
from sportsreg_ui.views.half_life import common

Directions = tuple[tuple[str, int], ...]

_RATES = ["Fell back", "On shuffled games", "Bets won", "Return"]

_backtest = fitted("Settling every spread")(fade_bets)


def show(page: report.Report, league: League, threshold: float, window: int) -> None:
    """Streaks far from the league's average, and what came next."""
    about = "Several are combined into one signal, each turned so that high is good."
    names = common.pick_metrics(league, "Metrics", "faded", 1, help=about)
    better = tuple((name, common.pick_direction(league, name)) for name in names)
    seasons = common.pick_seasons(league)
    about = "Do not fade a streak that comes with a new starter or a flagged change of level."
    skip = controls.toggle("Skip streaks that may last", "fade_skips_shifts", True, help=about)

    signals, sweep, records = _signals(seasons, better, window, skip)
    results = sweep.get(threshold) or signals.results(threshold)
    stat = listed(common.in_sentence(common.metric_of(league, name).label) for name in names)
    _answer(page, stat, results, records.get(threshold) or graded(seasons, results.picks))
    note = (
        "" if seasons.has_lines else "This data has no betting lines, so the fades cannot be graded as bets."
    )
    chart = streaks.fade_sweep(sweep, records, threshold)
    page.chart(chart, seasons, f"Fading streaks in {stat}, at each threshold", note)
    rows = [_row(z, each, records.get(z)) for z, each in sweep.items()]
    page.table(pd.DataFrame(rows), f"fades {stat}", dict.fromkeys(_RATES, "percent"))


def graded(league: League, picks: "pd.Series[int]") -> BetRecord | None:
    """How these picks did; None where there are no lines to grade them at."""
    return _backtest(league).record(picks) if league.has_lines else None


def as_bets(record: BetRecord) -> tuple[str, list[frame.Stat]]:
    """A sentence on whether the bets paid; and those won and their return, as headline figures."""
    chance = " Some settings will by chance: check other seasons." if record.profit.low > 0 else ""
    won = f"{record.cover_rate.value:.1%} won; {record.break_even:.1%} breaks even"
    about = "Wins, losses and pushes from opposing hot teams and backing cold ones, once a game."
    prices = "Profit per unit risked, at each game's price, or -110 where the data has none."
    return f"Against the spread: {record.verdict}.{chance}", [
        frame.Stat("Against the spread", str(record), won, about),
        frame.estimate("Return per bet", record.profit, "+.1%", prices),
    ]


def _answer(page: report.Report, stat: str, results: FadeResults, record: BetRecord | None) -> None:
    if not results.signals:
        page.answer(f"No streak in {stat} that far from average has had a next game: lower the threshold.")
        return
    sentence = f"After {count(results.signals, 'streak')} in {stat}, the next game fell back towards average"
    sentence += f" {results.hit_rate.value:.0%} of the time"
    if pd.notna(results.shuffled_hit_rate):
        sentence += f"; on shuffled games, which are pure luck, {results.shuffled_hit_rate:.0%}"
    about = "How often the next game was on the league average's side of the streak."
    fell_back = frame.estimate("Fell back", results.hit_rate, ".0%", about)
    said, figures = as_bets(record) if record else ("", [])
    page.answer(f"{sentence}. {said}", fell_back, *figures)


def _row(threshold: float, results: FadeResults, record: BetRecord | None) -> dict[str, object]:
    rates = [results.hit_rate.value, results.shuffled_hit_rate]
    row = {"Threshold": threshold, "Streaks": results.signals, "Average move back": results.reversion}
    if record:
        row |= {"Won": record.wins, "Lost": record.losses, "Pushed": record.pushes}
        rates += [record.cover_rate.value, record.profit.value]
    return row | dict(zip(_RATES, rates, strict=False))


@fitted("Replaying the seasons")
def _history(league: League, better: Directions) -> FadeHistory:
    return fade_history(league, [name for name, _ in better], dict(better))


@fitted("Grading the fades")
def _signals(
    league: League, better: Directions, window: int, skip: bool
) -> tuple[FadeSignals, dict[float, FadeResults], dict[float, BetRecord]]:
    signals = _history(league, better).signals(window, skip)
    sweep = signals.sweep()
    records = {z: record for z, each in sweep.items() if (record := graded(league, each.picks))}
    return signals, sweep, records

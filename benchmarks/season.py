"""Seeds, playoff chances and the simulator's speed: python -m benchmarks.season"""

import time
import tracemalloc
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.report import table, verdict
from sportsreg_core.games.teams import franchises_called
from sportsreg_core.hot_starts.projection import project_records
from sportsreg_core.lines import fit_ratings
from sportsreg_core.season import forecast_season, gather_season, league_table, simulate_season
from sportsreg_core.stats.estimate import paired_gain
from tests import shared_data

REFERENCE = shared_data.SHARED / "reference"
PRIZES = {"playoffs": "make_playoffs", "division": "win_division"}
RANGE_WEEKS = {"NFL": 5, "NHL": 7, "MLB": 7, "EPL": 10, "Serie A": 10, "NCAAF": 5}
RUNS, BRIER_TARGET = 10_000, 0.1255


def real_seeds():
    league, matches = shared_data.nfl_league(), []
    for season, real in pd.read_csv(REFERENCE / "nfl/playoff_seeds_2002-2023.csv").groupby("season"):
        seeds = {
            franchises_called("NFL", team, season)[0]: seed for team, seed in real[["team", "seed"]].values
        }
        matches.append(league_table(league, season)["seed"].dropna().to_dict() == seeds)
    row = [f"{sum(matches)} of {len(matches)}", f"all, {verdict(all(matches))}"]
    table("NFL seasons whose seeds all match the real ones, 2002-2023", ["seasons", "target"], [row])


@cache
def published(sport):
    """FiveThirtyEight's forecasts, with our team codes."""
    rows = pd.read_csv(
        REFERENCE / f"fivethirtyeight/{sport.lower()}_playoffs.csv.xz", parse_dates=["forecast_date"]
    )
    # Its NBA seasons go by their ending year, as the file of NBA games does.
    rows["season"] -= sport == "NHL"
    return rows.assign(
        team=rows["team"].map({name: franchises_called(sport, name)[0] for name in set(rows["team"])})
    )


def beside_published(league, seasons, weeks, use_lines, runs):
    """By team, week and prize: our chance, their last before that week's first game, and the outcome."""
    ratings, theirs, rows = fit_ratings(league, use_lines), published(league.sport), []
    for season in seasons:
        games = league.games[league.games["season"] == season]
        for week in weeks:
            ours = forecast_season(ratings, gather_season(league, season, week), runs).table
            known = theirs[
                (theirs["season"] == season)
                & (theirs["forecast_date"] < games["date"][games["week"] == week].min())
            ]
            known = known.sort_values("forecast_date").groupby("team").last()
            for prize, name in PRIZES.items():
                if name in known:
                    columns = {
                        "ours": ours[prize],
                        "theirs": known[name],
                        "outcome": known[f"{name}_outcome"],
                    }
                    rows.append(pd.DataFrame(columns).assign(prize=prize, season=season))
    return pd.concat(rows).rename_axis("team").reset_index()


def brier_rows(label, rows, target=None):
    for prize, own in rows.groupby("prize", sort=False):
        losses = own[["ours", "theirs"]].sub(own["outcome"], axis=0) ** 2
        # A team's weeks share one outcome, so the interval is over team-seasons.
        by_team = losses.groupby([own["season"], own["team"]]).mean()
        ours, theirs = losses.mean()
        aim = f"{target}, {verdict(ours <= target)}" if target and prize == "playoffs" else ""
        gain = paired_gain(by_team["ours"], by_team["theirs"])
        yield [label, prize, len(own), f"{ours:.4f}", f"{theirs:.4f}", f"{gain:+.4f}", aim]


def calibration(rows):
    """A tenth is off if the 95% interval of outcome minus chance, over team-seasons, leaves out 0."""
    rows, lines = rows[rows["prize"] == "playoffs"], []
    for tenth, own in rows.groupby((rows["ours"] * 10).astype(int).clip(upper=9)):
        misses = (own["outcome"] - own["ours"]).groupby([own["season"], own["team"]]).sum()
        error = 1.96 * np.sqrt((misses**2).sum()) / len(own)
        said, happened = own["ours"].mean(), own["outcome"].mean()
        band = f"{10 * tenth}-{10 * tenth + 10}%"
        lines.append(
            [
                band,
                len(own),
                f"{said:.1%}",
                f"{happened:.1%} ± {error:.1%}",
                verdict(abs(happened - said) <= error),
            ]
        )
    table(
        "Calibration of the NFL's playoff chances",
        ["chance", "forecasts", "said", "happened", "target"],
        lines,
    )


def accuracy():
    nfl = [shared_data.nfl_league(), range(2015, 2022), range(3, 16, 2)]
    with_lines = beside_published(*nfl, True, RUNS)
    rows = [
        *brier_rows("NFL 2015-2021, earlier lines", with_lines, BRIER_TARGET),
        *brier_rows("NFL 2015-2021, no lines", beside_published(*nfl, False, RUNS)),
    ]
    for label, league, seasons in (
        (
            "NBA 2015-16 to 2017-18, earlier lines",
            shared_data.uploaded("nba_2008-2025.csv"),
            range(2016, 2019),
        ),
        ("NHL 2021-22", shared_data.downloaded("NHL"), [2021]),
        ("MLB 2016-2022, but for 2020", shared_data.downloaded("MLB"), [2016, 2017, 2018, 2019, 2021, 2022]),
    ):
        rows += brier_rows(label, beside_published(league, seasons, range(3, 24, 4), True, RUNS // 5))
    header = ["", "of", "forecasts", "ours", "FiveThirtyEight", "our gain", "target"]
    table("Brier score of season forecasts", header, rows)
    calibration(with_lines)


def ranges():
    rows = []
    for name, week in RANGE_WEEKS.items():
        league = shared_data.downloaded(name)
        ratings, ranks = fit_ratings(league, True), []
        for season in (2015, 2016, 2017, 2018, 2021, 2022, 2023, 2024):
            forecast = forecast_season(ratings, gather_season(league, season, week), RUNS // 20)
            final = forecast_season(ratings, gather_season(league, season), 1).runs.by_team["points"][0]
            # Half of the runs that hit a total count as below it, or whole totals would flatter the range.
            ranks += list((np.sign(final - forecast.runs.by_team["points"]).mean(axis=0) + 1) / 2)
        rows.append([name, week, len(ranks), f"{np.mean(np.abs(np.array(ranks) - 0.5) <= 0.4):.1%}"])
    title = "Final wins or points inside the middle 80% of the runs, 2015-2024 without 2019 and 2020"
    table(title, ["", "going into week", "teams", "inside"], rows)


def agreement():
    league = shared_data.nfl_league().as_of(2023, 5)
    simulated, projected = simulate_season(league).table, project_records(league)
    gap = (simulated["wins"] - projected["final_wins"]).abs()
    title = "Gap between simulated and hot-start projected wins, going into week 5 of 2023"
    table(title, ["mean", "largest"], [[f"{gap.mean():.2f}", f"{gap.max():.2f}"]])


def cpu_seconds(work):
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speed():
    league = shared_data.nfl_league().as_of(2024, 1)
    numpy = cpu_seconds(lambda: np.random.default_rng(0).standard_normal((20_000, 272)))
    ours = cpu_seconds(lambda: simulate_season(league, 20_000).table)
    tracemalloc.start()
    forecast = simulate_season(league, 20_000)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    totals = [set(forecast.won(prize).sum(axis=1).tolist()) for prize in ("playoffs", "title")]
    picks = dict(forecast.coming["home"].items())
    what_ifs = [cpu_seconds(lambda n=n: forecast.given(dict([*picks.items()][:n])).table) for n in (1, 16)]
    rows = [
        [
            "time, ratings included",
            f"{ours:.2f} s, {ours / numpy:.0f} times NumPy's",
            f"50 times, {verdict(ours <= 50 * numpy)}",
        ],
        ["memory allocated at the peak", f"{peak:.0f} MB", f"500 MB, {verdict(peak < 500)}"],
        ["playoff teams and champions in every run", totals, f"14 and 1, {verdict(totals == [{14}, {1}])}"],
        ["a what-if on 1 game, and on 16", " and ".join(f"{each:.2f} s" for each in what_ifs), ""],
    ]
    table("20,000 NFL seasons from week 1", ["", "measured", "target"], rows)


if __name__ == "__main__":
    real_seeds()
    accuracy()
    ranges()
    agreement()
    speed()

"""Every league's forecasts beside their peers: python -m benchmarks.leagues [--penaltyblog]

Forecasts are walk-forward, use no lines unless a row says so, and have constants tuned on earlier seasons.
With --penaltyblog, which must be installed, its Dixon-Coles model is refitted weekly beside ours.
"""

import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.report import table, verdict
from sportsreg_core.lines import chance_model, fit_ratings
from sportsreg_core.lines.predict import predict_games
from sportsreg_core.margins.scorelines import ScorelineModel
from sportsreg_core.prices.vig import fair_chances
from sportsreg_core.stats.estimate import paired_gain
from tests import reference_leagues
from tests.reference_leagues import REFERENCE, decimal, without_box_scores

SOCCER = ["EPL", "Bundesliga", "La Liga", "Serie A", "Ligue 1"]
# The NBA's file calls a season by the year in which it ends.
SEASONS = dict.fromkeys(SOCCER, (2019, 2024)) | {
    "NHL": (2013, 2017), "MLB": (2017, 2022), "NBA": (2016, 2022), "NCAAF": (2023, 2024), "NFL": (2015, 2024),
}  # fmt: skip
CHANCES = ["home_win", "draw", "away_win"]
PRICES = ["home_moneyline", "draw_moneyline", "away_moneyline"]
BANDS = np.linspace(0, 1, 11)
FEWEST_IN_A_BAND = 100
DECAY = 0.0018


def scored_games(name, use_lines=False, league=None, seasons=None):
    """The test seasons' results with our forecasts, and the CPU seconds that the whole walk-forward took."""
    league = league or reference_leagues.league(name)
    start = time.process_time()
    forecasts = predict_games(league, use_lines)
    seconds = time.process_time() - start
    games = league.played.rename(columns={"margin": "result"}).join(forecasts)
    games = games[games["season"].between(*seasons or SEASONS[name])]
    if name == "NCAAF":
        games = games[~games["playoff"]].dropna(subset=["home_conference", "away_conference"])
    return games.assign(league=name, points=games["home_score"] + games["away_score"]), seconds


def ranked_scores(chances, results):
    """Each game's ranked probability score, from its chances of home, draw and away."""
    happened = np.column_stack([results > 0, results >= 0])
    return np.mean((np.cumsum(np.asarray(chances), axis=1)[:, :2] - happened) ** 2, axis=1)


def log_loss(chances, won):
    return -np.mean(np.log(np.where(won, chances, 1 - chances)))


def rmse(errors):
    return np.sqrt(np.mean(np.square(errors)))


def five_thirty_eight(name, games):
    theirs = pd.read_csv(REFERENCE / f"fivethirtyeight/{name.lower()}_games.csv.xz", parse_dates=["date"])
    theirs = theirs[theirs["date"].isin(games["date"].dt.normalize())]
    loss = log_loss(theirs["prob1"], theirs["prob1_outcome"] == 1)
    return f"FiveThirtyEight {loss:.4f} ({len(theirs):,} games)"


def nhl_close():
    rows = pd.concat(pd.read_csv(path) for path in sorted(REFERENCE.glob("nhl/sbro_*")))
    games = rows[["Close", "Final"]].apply(pd.to_numeric, errors="coerce").to_numpy().reshape(-1, 2, 2)
    odds, goals = games[np.isfinite(games).all(axis=(1, 2))].transpose(2, 0, 1)
    loss = log_loss(fair_chances(decimal(odds))[:, 0], goals[:, 0] > goals[:, 1])
    return f"the close {loss:.4f} ({len(odds):,} games)"


def college_close(games):
    odds = pd.read_csv(REFERENCE / "cfb/espn_odds_2023-2025.csv.xz", dtype={"event_id": str})
    spreads = odds.drop_duplicates("event_id").set_index("event_id")["spread_close_home"].dropna()
    return games.assign(close=-spreads).dropna(subset="close")


def accuracy(games):
    def row(name, scored, figure, target, beside, digits=5):
        met = f"{target:.{digits}f}, {verdict(figure <= target)}"
        return [name, f"{len(scored):,}", f"{figure:.{digits}f}", met, beside]

    def soccer(name, scored, target):
        close = ranked_scores(fair_chances(scored[PRICES].to_numpy()), scored["result"])
        figure = ranked_scores(scored[CHANCES], scored["result"]).mean()
        return row(name, scored, figure, target, f"the close {np.nanmean(close):.4f}")

    def winner(name, label, target, beside):
        scored = games[name]
        return row(label, scored, log_loss(scored["home_win"], scored["result"] > 0), target, beside)

    with_lines = pd.concat(scored_games(name, use_lines=True)[0] for name in SOCCER)
    college = college_close(games["NCAAF"])
    ours, close = (rmse(college["result"] - college[column]) for column in ("margin", "close"))
    rows = [
        soccer("five soccer leagues 2019-20 to 2024-25, ranked probability score", games["soccer"], 0.2),
        soccer("the same, with earlier closing odds", with_lines, 0.1985),
        soccer("Premier League", games["EPL"], 0.2008),
        winner("NHL", "NHL 2013-14 to 2017-18, log loss", 0.674, nhl_close()),
        winner("MLB", "MLB 2017-2022, log loss", 0.675, five_thirty_eight("MLB", games["MLB"])),
        winner("NBA", "NBA 2015-16 to 2021-22, log loss", 0.619, five_thirty_eight("NBA", games["NBA"])),
        row("college football 2023-2024, margin RMSE", college, ours, 15.8, f"the close {close:.2f}", 2),
    ]
    table("Forecasts of every league, walk-forward", ["", "games", "ours", "at most", "beside"], rows)


def before_the_goalies(nhl):
    """The log loss with each team's average goalie, as for a game that is still to come."""
    ratings, losses = fit_ratings(nhl), []
    for _, games in nhl.played.query("2021 <= season <= 2024").groupby("season"):
        early = (each.forecast.opening_values[games.index].to_numpy() for each in (ratings, ratings.scoring))
        chances = chance_model(ratings, int(games["slate"].min())).results("margin", *early).win_probability
        losses += list(-np.log(np.where(games["margin"] > 0, chances, 1 - chances)))
    return np.mean(losses)


def box_scores():
    """The ratings that read box scores, on the seasons after those that they were tuned on."""
    nba, nhl, wnba = (reference_leagues.league(name, box_scores=True) for name in ("NBA", "NHL", "WNBA"))
    trials = [
        ("NBA with players, 2022-23 to 2024-25", nba, (2022, 2024), 0.615, without_box_scores(nba)),
        (
            "NHL with shots and goalies, 2021-22 to 2024-25",
            nhl,
            (2021, 2024),
            0.6575,
            without_box_scores(nhl),
        ),
        ("WNBA 2025-2026, beside untuned ratings", wnba, (2025, 2026), None, replace(wnba, sport=None)),
    ]
    rows = []
    for label, league, seasons, target, plain in trials:
        games, others = (scored_games(league.sport, False, each, seasons)[0] for each in (league, plain))
        ours, theirs = (
            -np.log(each["home_win"].where(each["result"] > 0, each["away_win"])) for each in (games, others)
        )
        met = f"{target:.4f}, {verdict(ours.mean() <= target)}" if target else ""
        gain = f"{(theirs - ours).mean():.4f} ({(theirs - ours).sem():.4f})"
        rows.append([label, f"{len(games):,}", f"{ours.mean():.5f}", met, f"{theirs.mean():.5f}", gain])
    rows.append(["the NHL, not knowing who starts in goal", "", f"{before_the_goalies(nhl):.5f}", "", "", ""])
    table("Log loss of the winner", ["", "games", "ours", "at most", "from scores alone", "gain (SE)"], rows)


def totals(games):
    rows = []
    for name in ("soccer", "NHL", "MLB", "NBA", "NCAAF", "NFL"):
        scored = games[name]
        average = scored.groupby(["league", "season"])["points"].transform("mean")
        errors = [scored["points"] - each for each in (scored["total"], average)]
        rows.append([name, f"{-errors[0].mean():+.2f}", *(f"{rmse(each):.3f}" for each in errors)])
    table("Totals in the same games", ["", "bias", "RMSE", "the season's average, in hindsight"], rows)


def side_bets(name, games):
    """For totals and handicaps near the forecast, and both teams scoring: our chances, and what happened."""
    ratings = fit_ratings(reference_leagues.league(name))
    for _, scored in games.groupby("season"):
        model = chance_model(ratings, int(scored["slate"].min()))
        margin, total = scored["margin"].to_numpy(), scored["total"].to_numpy()
        margins, sums = (model.results(figure, margin, total) for figure in ("margin", "total"))
        if isinstance(model, ScorelineModel):
            both = (scored[["home_score", "away_score"]] > 0).all(axis=1)
            yield "both score", model.grids(margin, total)[:, 1:, 1:].sum(axis=(1, 2)), both
        step = max(1, round(np.std(games["points"]) / 2))
        for line in np.floor(total) + step * np.array([[-1], [0], [1]]):
            yield "over", 1 - np.add(*sums.around(line)[1:]), scored["points"] > line
        for line in (step, -step - 1):
            yield (
                "handicap",
                1 - np.add(*margins.around(np.full(len(total), line))[1:]),
                scored["result"] > line,
            )


def calibration(games):
    rows = []
    for sport in ("soccer", "NHL", "MLB", "NBA", "NCAAF", "NFL"):
        scored = games[sport]
        bets = [("home win", scored["home_win"], scored["result"] > 0)]
        bets += [("draw", scored["draw"], scored["result"] == 0)] * (sport == "soccer")
        bets += [bet for name in scored["league"].unique() for bet in side_bets(name, games[name])]
        bets = pd.concat(
            pd.DataFrame({"bet": bet, "chance": chance, "won": won}) for bet, chance, won in bets
        )
        bets["band"] = np.digitize(bets["chance"], BANDS)
        # Two lines on one game can fall in one band, and are not two trials.
        bets = bets.reset_index(names="game").drop_duplicates(["game", "bet", "band"])
        for bet, own in bets.groupby("bet", sort=False):
            bands = own.groupby("band").agg(
                games=("won", "size"), chance=("chance", "mean"), won=("won", "mean")
            )
            bands = bands[bands["games"] >= FEWEST_IN_A_BAND]
            gaps = (bands["won"] - bands["chance"]) / np.sqrt(
                bands["chance"] * (1 - bands["chance"]) / bands["games"]
            )
            worst = bands.loc[gaps.abs().idxmax()]
            figures = f"{worst['chance']:.1%} said, {worst['won']:.1%} of {worst['games']:,.0f} came"
            rows.append(
                [sport, bet, len(bands), figures, f"{gaps.abs().max():.1f}", verdict(gaps.abs().max() < 3)]
            )
    header = ["", "bet", "bands", "worst band", "standard errors", "under 3"]
    table(f"Calibration, in bands of ten points with {FEWEST_IN_A_BAND} games or more", header, rows)


def beside_penaltyblog(games, our_seconds):
    import penaltyblog

    played, chances = reference_leagues.league("EPL").played, {}
    start = time.process_time()
    for _, week in games.groupby(games["date"].dt.to_period("W-MON")):
        days = (week["date"].min().normalize() - played["date"].dt.normalize()).dt.days
        # Older games would have under 4% of a new one's weight, and only slow it down.
        past = played[days.between(1, 5 * 365)]
        scores = [past[column].to_numpy(int, copy=True) for column in ("home_score", "away_score")]
        teams = [past[column].to_numpy(str) for column in ("home", "away")]
        weights = np.exp(-DECAY * days[past.index].to_numpy())
        model = penaltyblog.models.DixonColesGoalModel(*scores, *teams, weights)
        model.fit()
        for game, home, away in week[["home", "away"]].itertuples():
            if {home, away} <= set(teams[0]) | set(teams[1]):
                chances[game] = model.predict(home, away).home_draw_away
    seconds = time.process_time() - start
    shared = games.loc[list(chances)]
    ours, theirs = (
        ranked_scores(each, shared["result"]) for each in (shared[CHANCES], list(chances.values()))
    )
    quicker = seconds / our_seconds
    rows = [
        ["ours, every season", f"{ours.mean():.4f}", f"{our_seconds:.2f}"],
        [f"penaltyblog {penaltyblog.__version__}, test seasons", f"{theirs.mean():.4f}", f"{seconds:.1f}"],
        [
            "our gain",
            f"{paired_gain(ours, theirs):.4f}",
            f"{quicker:.0f} times quicker, {verdict(quicker >= 20)}",
        ],
    ]
    title = f"Premier League, the {len(shared):,} games whose teams penaltyblog had seen"
    table(title, ["", "ranked probability score", "CPU seconds"], rows)


def main():
    runs = {name: scored_games(name) for name in SEASONS}
    games = {name: scored for name, (scored, _) in runs.items()}
    games["soccer"] = pd.concat(games[name] for name in SOCCER)
    accuracy(games)
    box_scores()
    totals(games)
    calibration(games)
    if "--penaltyblog" in sys.argv:
        beside_penaltyblog(*runs["EPL"])


if __name__ == "__main__":
    main()

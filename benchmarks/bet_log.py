"""The bet log: false and true verdicts, grading against a second calculation, and a long log's speed."""

import tempfile
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import table, verdict
from sportsreg_core.betting.log import judge_bets
from sportsreg_core.betting.logged import Leg, LoggedBet
from sportsreg_core.games.teams import team_name
from sportsreg_core.market.consensus import consensus
from sportsreg_core.prices import Selection, parse_odds
from sportsreg_core.workspace import BetLog
from tests.betting.books import archive, has_edge
from tests.shared_data import nfl_league

BETTORS, LOOKS, EDGE = 1000, (25, 100, 500, 2500), 0.03
STYLES = ("flat stakes at -110", "mixed stakes and long shots", "three bets a game")


def closing_values(nfl):
    """The closing value of real spreads and totals taken a day or more early, about their mean."""
    early = archive().query("hours_before >= 24 and market != 'moneyline'")
    early = early.loc[early["game"].isin(nfl.played.index), ["game", "market", "side", "line", "odds"]]
    values = consensus(nfl, games=set(early["game"])).price(early)["ev"].dropna().to_numpy()
    return values - values.mean()


def bettor(random, moves, size, edge, style):
    """A graded log in which the close is right, and the bets beat it by `edge` on average."""
    game = np.arange(size) // (3 if style == STYLES[2] else 1)
    odds, stake = np.full(size, 1 + 100 / 110), np.full(size, 10.0)
    if style == STYLES[1]:
        odds, stake = 1 + random.lognormal(0.5, 1.2, size), 10 * random.lognormal(0, 0.8, size)
    clv = edge + random.choice(moves, size)[game]
    won = random.random(size)[game] < (1 + clv) / odds
    columns = {"odds": odds, "stake": stake, "clv": clv, "profit": stake * (won * odds - 1)}
    result = pd.Categorical.from_codes(won.astype(int), ["lost", "won"])
    return pd.DataFrame(
        columns | {"result": result, "bonus": False, "promotion": "", "events": list(zip(game.tolist()))}
    )


def false_alarms(moves):
    """Of bettors who exactly break even, the share told that they have an edge."""
    random, rows = np.random.default_rng(1), []
    for style in STYLES:
        logs = (bettor(random, moves, LOOKS[-1], 0, style) for _ in range(BETTORS))
        told = np.array([[has_edge(judge_bets(log[:size])) for size in LOOKS] for log in logs])
        ever = told.any(axis=1).mean()
        shares = {
            f"{size:,} bets": f"{share:.1%}" for size, share in zip(LOOKS, told.mean(axis=0), strict=True)
        }
        rows.append(
            {"bettors": style, **shares, "at any of them": f"{ever:.1%}", "at most 5%": verdict(ever <= 0.05)}
        )
    return pd.DataFrame(rows)


def bets_to_find(moves, bettors=100):
    """The bets after which a true edge is first found, looking after each fifth more."""
    random, sizes = np.random.default_rng(2), np.unique(np.geomspace(20, 60_000, 45).astype(int))
    found = {"closing": [], "profit": []}
    for _ in range(bettors):
        log = bettor(random, moves, sizes[-1], EDGE, STYLES[0])
        for measure, firsts in found.items():
            clear = (size for size in sizes if getattr(judge_bets(log[:size]), measure).estimate.low > 0)
            firsts.append(next(clear, np.inf))
    shares = {"half of bettors": 0.5, "nine in ten": 0.9}
    return pd.DataFrame(
        {"a 3% edge, by": name}
        | {
            words: f"{np.quantile(found[measure], share, method='higher'):,.0f}"
            for words, share in shares.items()
        }
        for measure, name in (("closing", "closing value"), ("profit", "profit"))
    )


def by_hand(game, market, side, line, price, cents):
    """A bet's profit in cents, in exact fractions and with none of the project's code."""
    home, away = int(game.home_score), int(game.away_score)
    ahead = {"home": home - away, "away": away - home, "over": home + away, "under": -home - away}[side]
    ahead += 0 if market == "moneyline" else Fraction(-line if side == "over" else line)
    winnings = cents * (Fraction(price, 100) if price > 0 else Fraction(100, -price))
    return int(winnings + Fraction(1, 2)) if ahead > 0 else -cents if ahead < 0 else 0


def every_game(nfl):
    """Both sides of each market in every played game, at random prices and stakes, with their profits."""
    random, bets, cents = np.random.default_rng(3), [], []
    for game in nfl.played.itertuples():
        leg = Leg.on(nfl, game.Index, Selection("moneyline", "home"))
        spread, total = round(2 * game.market_margin) / 2, round(2 * game.market_total) / 2
        for market, side, line in (
            ("spread", "home", -spread), ("spread", "away", spread), ("total", "over", total),
            ("total", "under", total), ("moneyline", "home", 0), ("moneyline", "away", 0),
        ):  # fmt: skip
            price, stake = (
                int(random.integers(100, 400) * random.choice([-1, 1])),
                int(random.integers(1, 50_000)),
            )
            bets.append(
                LoggedBet(
                    (replace(leg, selection=Selection(market, side, line)),), parse_odds(price), stake / 100
                )
            )
            cents.append(by_hand(game, market, side, line, price, stake))
    return bets, cents


def grading(nfl, bets, cents):
    log = BetLog()
    log.record(*bets)
    graded = log.graded(nfl).loc[[bet.id for bet in bets]]
    checks = graded.assign(pushes=graded["result"] == "push", wrong=(100 * graded["profit"]).round() != cents)
    rows = checks.groupby("market").agg(
        bets=("bet", "size"), pushes=("pushes", "sum"), wrong=("wrong", "sum")
    )
    return rows.assign(**{"none wrong by a cent": (rows["wrong"] == 0).map(verdict)}).reset_index()


def speed(nfl, bets):
    """CPU seconds to open, grade and judge a log: when its results are new, and when they are saved."""
    seconds = {}
    for size in (1000, 10_000):
        runs = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as folder:
                BetLog(path := Path(folder, "bets.db")).record(*bets[-size:])
                marks = [time.process_time()]
                for _ in range(2):
                    judge_bets(BetLog(path).graded(nfl))
                    marks.append(time.process_time())
                runs.append(np.diff(marks))
        seconds[size] = np.min(runs, axis=0)
    return pd.DataFrame(
        {
            "opening": name,
            "1,000 bets": f"{few:.2f} s",
            "10,000 bets": f"{many:.2f} s",
            "ratio": f"{many / few:.1f}",
            "at most 12": verdict(many <= 12 * few),
        }
        for name, few, many in zip(("first", "again"), *seconds.values(), strict=True)
    )


def sheet_of(nfl, size, name, full_names=False):
    """Flat stakes on one season's games, so that a longer sheet is a denser one."""
    games, random = nfl.played.query("season == 2024"), np.random.default_rng(4)
    rows = ["Date,Sport,Selection,Stake,Odds,Result"]
    for game in games.iloc[random.integers(len(games), size=size)].itertuples():
        team = random.choice([game.home, game.away])
        line = random.choice(["ML", f"{random.integers(-7, 7) + 0.5:+}"])
        rows.append(f"{game.date:%F},NFL,{team_name('NFL', team) if full_names else team} {line},10,-110,")
    return name, "\n".join(rows).encode()


def importing(nfl):
    """CPU seconds to import a sheet, grade it, and import it again: as it is, and in other words."""
    seconds = {}
    for size in (2000, 2000, 20_000, 2000, 20_000):
        log, first, other = BetLog(), sheet_of(nfl, size, "a.csv"), sheet_of(nfl, size, "b.csv", True)
        marks = [time.process_time()]
        for file in (first, None, first, other):
            log.import_file(file) if file else log.graded(nfl)
            marks.append(time.process_time())
        assert len(log.bets()) == size
        seconds[size] = np.minimum(seconds.get(size, np.inf), np.diff(marks))
    steps = "import", "grade", "import again", "import in other words"
    return pd.DataFrame(
        {
            "step": step,
            "2,000 bets": f"{few:.2f} s",
            "20,000 bets": f"{many:.2f} s",
            "ratio": f"{many / few:.1f}",
            "at most 12": verdict(many <= 12 * few),
        }
        for step, few, many in zip(steps, seconds[2000], seconds[20_000], strict=True)
    )


def show(title, rows):
    table(title, rows.columns, rows.to_numpy())


def main():
    nfl = nfl_league()
    bets, cents = every_game(nfl)
    show(f"Grading of {len(nfl.played):,} NFL games", grading(nfl, bets, cents))
    show("A long log", speed(nfl, bets))
    show("A long sheet", importing(nfl))
    moves = closing_values(nfl)
    show(
        f"Bets to find an edge; closing values vary as real ones do (SD {moves.std():.1%})",
        bets_to_find(moves),
    )
    show(f"Told of an edge, of {BETTORS:,} bettors with none", false_alarms(moves))


if __name__ == "__main__":
    main()

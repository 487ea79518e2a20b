"""Our NFL margin model beside the textbook ones and nfelotranslation, on games that none was fitted on.

    pip install --no-deps nfelotranslation==0.2.2
    python -m benchmarks.margins [FIRST_SEASON LAST_SEASON]

nfelotranslation has no licence, so it is only called here, and is no dependency of the project.
"""

import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

import sportsreg_core as sr
from benchmarks.report import seconds, table, verdict
from sportsreg_core.margins.baselines import OURS
from sportsreg_core.margins.scoring import losses, score, walk_forward
from tests.shared_data import nfl_league

PEER = "nfelotranslation"
HAPPENED = "{happened:.1%} ({low:.1%} to {high:.1%})"


def peer_chances(spreads, season):
    """With the parameters that the peer ships for that season, loaded once as its manual advises."""
    from nfelotranslation import Translator

    translator = Translator(0.0, "spread", season=int(season), side="home")
    rows = []
    for spread in spreads:
        translator.update(float(spread), "spread")
        rows.append(translator.pmf)
    return np.array(rows)


def with_peer(forecasts):
    rows = forecasts.games.groupby("row")[["season", "spread"]].first()
    chances = np.concatenate(
        [peer_chances(games["spread"], season) for season, games in rows.groupby("season")]
    )
    return replace(forecasts, chances={**forecasts.chances, PEER: chances})


def accuracy(league, first, last):
    forecasts = with_peer(walk_forward(league.seasons(league.season_labels[0], last), first))
    card = score(forecasts, league.sport)
    table(
        f"Walk-forward on the closing spread, {first}-{last}, {len(forecasts.games):,} games",
        ["model", "log loss", "CRPS"],
        [(row.model, f"{row.log_loss:.4f}", f"{row.crps:.4f}") for row in card.scores.itertuples()],
    )
    names = list(forecasts.chances)
    table(
        "Calibration",
        ["check", "games", "happened (95%)", *names],
        [
            (row["check"], row["games"], HAPPENED.format(**row), *(f"{row[name]:.1%}" for name in names))
            for _, row in card.checks.iterrows()
        ],
    )
    (log_loss, crps), (peer_log_loss, peer_crps) = losses(forecasts, OURS), losses(forecasts, PEER)
    lead = peer_log_loss - log_loss
    error = lead.std(ddof=1) / np.sqrt(len(lead))
    inside = card.checks[OURS].between(card.checks["low"], card.checks["high"])
    targeted = inside[card.checks["check"].str.fullmatch("Push on [37]|Favourite.*|Teaser.*")]
    return [
        ("log loss", "at most 3.835", f"{log_loss.mean():.4f}", verdict(log_loss.mean() <= 3.835)),
        ("lead over the peer", "over 2 standard errors", f"{lead.mean():.4f}, {lead.mean() / error:.1f} SE",
         verdict(lead.mean() > 2 * error)),
        ("CRPS", f"at most the peer's {peer_crps.mean():.4f}", f"{crps.mean():.4f}",
         verdict(crps.mean() <= peer_crps.mean())),
        ("pushes on 3 and 7, win rates, teaser legs", "all inside their 95% intervals",
         f"{targeted.sum()} of {len(targeted)} ({inside.sum()} of {len(inside)} with the other pushes)",
         verdict(targeted.all())),
    ]  # fmt: skip


def speed(league):
    lines = np.linspace(-17, 17, 2743)
    seasons = league.seasons(1999, 2023)
    peer = seconds(lambda: peer_chances(lines, 2024))
    fit = seconds(lambda: sr.fit_margins(seasons))
    # A fresh model each time, so that the table which its first use builds is counted.
    models = [sr.fit_margins(seasons) for _ in range(3)]
    ours = seconds(lambda: models.pop().pmfs(lines))
    return [
        ("distributions for 2,743 different lines", "at least 50 times the peer's speed",
         f"{peer / ours:.0f} times ({ours * 1000:.1f} ms against {peer:.2f} s)", verdict(peer >= 50 * ours)),
        ("one fit on 25 seasons", "at most 0.2 of the peer's time for those lines",
         f"{fit / peer:.3f} ({fit * 1000:.0f} ms)", verdict(fit <= peer / 5)),
    ]  # fmt: skip


def main():
    if not find_spec(PEER):
        sys.exit("This benchmark needs its peer: pip install --no-deps nfelotranslation==0.2.2")
    first, last = map(int, sys.argv[1:] or (2015, 2024))
    league = nfl_league()
    table("Targets", ["", "target", "measured", ""], accuracy(league, first, last) + speed(league))


if __name__ == "__main__":
    main()

"""A made-up football league whose true talent is known, for teaching and for checking the methods."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.league import League
from sportsreg_core.prices import STANDARD_ODDS
from sportsreg_core.stats import Floats, Ints

GAME_CARRY = 0.97  # the share of every talent that lasts from one game to the next
SEASON_CARRY = 0.6  # and from a season's last game to the next one's first
HOME_ADVANTAGE = 2.0
MEAN_POINTS = 22.0
OFFENCE_SD, DEFENCE_SD = 4.0, 3.0  # in points a game
MARKET_ERROR_SD = 1.0
# League mean and the SD of offensive talent, negative where a good team has less.
# Defences differ half as much.
METRICS = {
    "yards_per_attempt": (7.1, 0.6),
    "completion_pct": (64.0, 2.6),
    "interception_pct": (2.4, -0.35),
    "sack_pct": (6.5, -1.5),
    "yards_per_carry": (4.3, 0.3),
}
_LINK = 0.7  # correlation of each metric's talent with scoring talent
_DRIVES, _FIELD_GOAL_CHANCE = 11, 0.15
_TIES_BROKEN = 0.93  # by a field goal in overtime
_LAST_SEASON = 2025


def simulate_league(seed: int = 1, *, seasons: int = 10, teams: int = 32, weeks: int = 17) -> League:
    """A league with box scores and a market; its last season is about two thirds played.

    `truth` has, for each row of `team_games`, the team's `rating` in points, its `expected_margin`,
    and its true level on each of METRICS against an average defence.

    >>> import sportsreg_core as sr
    >>> sr.simulate_league(seasons=2)
    <League 'Simulated league': 544 games, 2 seasons>
    """
    if seasons < 1 or weeks < 2 or teams < 2 or teams % 2:
        raise SportsRegError("A simulated league needs a season, two weeks and an even number of teams.")
    rng = np.random.default_rng(seed)
    # One row a game: its round, and its two teams, home first.
    rounds = np.repeat(np.arange(seasons * weeks), teams // 2)
    sides = rng.permuted(np.tile(np.arange(teams), (seasons * weeks, 1)), axis=1).reshape(-1, 2)
    offence, defence = (_talent(rng, seasons, weeks, teams)[:, rounds[:, None], sides] for _ in range(2))
    faced = defence[..., ::-1]

    points = MEAN_POINTS + OFFENCE_SD * offence[0] - DEFENCE_SD * faced[0]
    points = (points + np.array([0.5, -0.5]) * HOME_ADVANTAGE).clip(_DRIVES * 3 * _FIELD_GOAL_CHANCE)
    scores = _play(rng, points)
    own = {name: mean + sd * z for (name, (mean, sd)), z in zip(METRICS.items(), offence[1:], strict=True)}
    levels = {name: own[name] - METRICS[name][1] / 2 * z for name, z in zip(METRICS, faced[1:], strict=True)}
    stats = _box_scores(rng, levels, scores, luck=(scores - points) / 9.5)

    coming = seasons * weeks - max(weeks // 3, 1)
    played = (rounds < coming)[:, None]
    season, week = _LAST_SEASON - seasons + 1 + rounds // weeks, rounds % weeks + 1
    names = np.array([f"Team {number:02}" for number in range(1, teams + 1)])[sides]
    scores_so_far = np.where(played, scores, np.nan)
    games = pd.DataFrame(
        {"season": season, "week": week, "home": names[:, 0], "away": names[:, 1]}
        | {"home_score": scores_so_far[:, 0], "away_score": scores_so_far[:, 1]}
    ).join(_market(rng, points[rounds <= coming]))
    september = np.char.add(season.astype(str), "-09-07").astype("datetime64[D]")
    opening_day = np.busday_offset(september, 0, "forward", "Sun")
    games["date"] = opening_day + 7 * (week - 1)
    home, away = (
        pd.DataFrame({name: values[:, side] for name, values in stats.items()})[played[:, 0]]
        for side in (0, 1)
    )
    truth = own | {
        "rating": OFFENCE_SD * offence[0] + DEFENCE_SD * defence[0],
        "expected_margin": points - points[:, ::-1],
    }
    return replace(
        assemble_league("Simulated league", games, home, away),
        truth=pd.DataFrame({name: values.ravel() for name, values in truth.items()}),
        notes=(f"Every team, game and line is simulated (seed {seed}).",),
    )


def _talent(rng: np.random.Generator, seasons: int, weeks: int, teams: int) -> Floats:
    """Standard normal talent by (scoring, then each metric), round and team."""
    talent = rng.standard_normal((1 + len(METRICS), seasons * weeks, teams))
    for now in range(1, seasons * weeks):
        carry = GAME_CARRY if now % weeks else SEASON_CARRY
        talent[:, now] = carry * talent[:, now - 1] + np.sqrt(1 - carry**2) * talent[:, now]
    talent[1:] = _LINK * talent[0] + np.sqrt(1 - _LINK**2) * talent[1:]
    return talent


def _touchdown_chance(points: Floats) -> Floats:
    return np.clip((points / _DRIVES - 3 * _FIELD_GOAL_CHANCE) / 7, 0, 1 - _FIELD_GOAL_CHANCE)


def _play(rng: np.random.Generator, points: Floats) -> Ints:
    """Scores made of sevens and threes, so that margins have key numbers."""
    touchdown = _touchdown_chance(points)
    drives = rng.random((_DRIVES, *points.shape))
    scores: Ints = (7 * (drives < touchdown) + 3 * (drives > 1 - _FIELD_GOAL_CHANCE)).sum(axis=0)
    overtime = np.flatnonzero((scores[:, 0] == scores[:, 1]) & (rng.random(len(scores)) < _TIES_BROKEN))
    scores[overtime, rng.integers(2, size=len(overtime))] += 3
    return scores


def _box_scores(
    rng: np.random.Generator, levels: dict[str, Floats], scores: Ints, luck: Floats
) -> dict[str, Floats | Ints]:
    def rate(name: str) -> Floats:
        return np.clip(levels[name] / 100, 0.001, 0.999)

    def yards(name: str, plays: Ints, sd_a_play: float) -> Floats:
        # A day with lucky points is a day with lucky yards.
        noise = 0.6 * luck + 0.8 * rng.standard_normal(luck.shape)
        return np.round(levels[name] * plays + sd_a_play * np.sqrt(plays) * noise)

    dropbacks, carries = 10 + rng.poisson(26, luck.shape), 8 + rng.poisson(19, luck.shape)
    sacks = rng.binomial(dropbacks, rate("sack_pct"))
    attempts = dropbacks - sacks
    interceptions = rng.binomial(attempts, rate("interception_pct"))
    fumbles = rng.poisson(1.3, luck.shape)
    lost = rng.binomial(fumbles, 0.48)
    passing, rushing = yards("yards_per_attempt", attempts, 9.7), yards("yards_per_carry", carries, 6.2)
    return {
        "pass_attempts": attempts,
        "completions": rng.binomial(attempts, rate("completion_pct")),
        "pass_yards": passing,
        "pass_tds": rng.binomial(scores // 7, 0.6),
        "interceptions": interceptions,
        "sacks": sacks,
        "sack_yards": 7 * sacks,
        "carries": carries,
        "rush_yards": rushing,
        "total_yards": passing - 7 * sacks + rushing,
        "fumbles": fumbles,
        "fumbles_lost": lost,
        "turnovers": interceptions + lost,
    }


def _market(rng: np.random.Generator, points: Floats) -> pd.DataFrame:
    """A sharp market: it sees nearly the truth, and prices the spread nearest to even money from that."""
    seen = points + rng.normal(0, MARKET_ERROR_SD / np.sqrt(2), points.shape)
    # A score is a sum of drives, so its distribution is a power of one drive's Fourier transform.
    margins = np.arange(-128, 128)
    point = np.exp(-2j * np.pi * np.arange(129) / 256)
    touchdown = _touchdown_chance(seen).T[..., None]
    home, away = (1 + touchdown * (point**7 - 1) + _FIELD_GOAL_CHANCE * (point**3 - 1)) ** _DRIVES
    chances = np.fft.fftshift(np.fft.irfft(home * away.conj()), axes=1)
    chances[:, np.abs(margins) == 3] += chances[:, margins == 0] * _TIES_BROKEN / 2
    chances[:, margins == 0] *= 1 - _TIES_BROKEN

    up_to = chances.cumsum(axis=1)
    games, middle = np.arange(len(points)), (up_to < 0.5).sum(axis=1)
    under, over = up_to[games, middle - 1], 1 - up_to[games, middle]
    # The home side's share of decided bets half a point below the middle margin, on it, and half above.
    shares = np.column_stack([1 - under, over / (over + under), over])
    nearest = np.abs(shares - 0.5).argmin(axis=1)
    share = shares[games, nearest]
    return pd.DataFrame(
        {
            "market_margin": margins[middle] + (nearest - 1) / 2,
            "home_spread_odds": STANDARD_ODDS / (2 * share),
            "away_spread_odds": STANDARD_ODDS / (2 * (1 - share)),
            "market_total": np.round(2 * seen.sum(axis=1)) / 2,
        }
    )

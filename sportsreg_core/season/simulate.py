"""Plays the rest of a season many times over.

Each run draws every team's strength from its rating's uncertainty, lets it drift week by week, draws the
scores of the games left, ranks the teams and plays the playoffs.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from sportsreg_core.season.bracket import Bracket
from sportsreg_core.season.college import conference_titles
from sportsreg_core.season.ranking import rank_teams
from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.season.scores import OVERTIME, SeasonScores
from sportsreg_core.season.strengths import TeamStrengths, game_edges, games_by_week
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# Games times runs in one batch, which bounds the memory.
_BATCH = 2_000_000
# However unlikely a what-if's picks, its runs draw on the strengths of at least this share of them.
_LEAST_VARIETY = 0.05
# The coming games whose winners are kept, for what-ifs.
KEPT_GAMES = 300

Picks = Mapping[int, int]
"""By a game's position in the schedule: 1 for a home win, -1 for an away win and 0 for a tie."""


@dataclass(frozen=True, eq=False, repr=False)
class SeasonRuns:
    """How each run ended. Every array has a row for each run."""

    by_team: Mapping[str, np.ndarray]
    """`wins`, `points`, the places of `rank_teams`, and each prize that a place alone does not settle."""
    results: NDArray[np.int8]
    """A column for each of the first coming games, as in `Picks`."""

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, runs: Bools | slice) -> SeasonRuns:
        return SeasonRuns({name: values[runs] for name, values in self.by_team.items()}, self.results[runs])


def play_seasons(
    schedule: SeasonSchedule, strengths: TeamStrengths, runs: int, seed: int, picks: Picks
) -> SeasonRuns:
    """That many runs, less any whose seeds contradict the playoff games that the schedule lists."""
    rng = np.random.default_rng(seed)
    size = max(_BATCH // len(schedule.games), 100)
    sizes = [min(size, runs - done) for done in range(0, runs, size)]
    batches = [_play_batch(schedule, strengths, each, rng, picks) for each in sizes]
    by_team = {name: np.concatenate([each.by_team[name] for each in batches]) for name in batches[0].by_team}
    return SeasonRuns(by_team, np.concatenate([batch.results for batch in batches]))


def _play_batch(
    schedule: SeasonSchedule, strengths: TeamStrengths, runs: int, rng: np.random.Generator, picks: Picks
) -> SeasonRuns:
    scores, final_strength = _play_games(schedule, strengths, runs, rng, picks)
    rules, lots = schedule.rules, rng.random(scores.points.shape)
    places = rank_teams(schedule, scores.points, lots, scores)
    # As books do, a season's total leaves out a college's title game.
    regular = ~schedule.playoff & ~schedule.games["title_game"].to_numpy(bool)
    points = scores.points if (schedule.ranked == regular).all() else scores.points_in(regular)
    counts = places | {"wins": schedule.total(scores.margin > 0, scores.margin < 0, regular)}
    by_team: dict[str, np.ndarray] = {name: each.astype(np.int16) for name, each in counts.items()}
    by_team["points"] = points.astype(np.float32)
    results = np.sign(scores.margin[np.flatnonzero(schedule.coming)[:KEPT_GAMES]]).T.astype(np.int8)
    if rules.relegated:
        # A team goes down by its place, by losing the play-off, or as is known to have happened.
        down = rules.relegated + (rules.relegation_playoff & (rng.random((runs, 1)) < schedule.play_off_risk))
        known = schedule.teams["went_down"].to_numpy()
        by_team["relegation"] = np.where(np.isnan(known), places["from_bottom"] <= down, known == 1)
    if rules.conference_games_only:
        by_team["conference_title"] = conference_titles(scores, places["place"], final_strength, rng)
    if not rules.rounds:
        return SeasonRuns(by_team, results)
    bracket = Bracket(scores, places["place"], final_strength, strengths.home, rng)
    if schedule.regular_season_over and 0 < bracket.fits.sum() < runs:
        # The real pairings show how the lots fell, so every run takes seeds that lead to them.
        by_team = {name: np.resize(values[bracket.fits], values.shape) for name, values in by_team.items()}
        bracket = Bracket(scores, by_team["place"], final_strength, strengths.home, rng)
    return SeasonRuns(by_team | bracket.reached, results)[bracket.fits]


def _play_games(
    schedule: SeasonSchedule, strengths: TeamStrengths, runs: int, rng: np.random.Generator, picks: Picks
) -> tuple[SeasonScores, Floats]:
    """The scores of every game, and each team's strength by (run, team) once they have been played."""
    coming = np.flatnonzero(schedule.coming)
    home, away = schedule.sides[:, coming]
    week, games_a_week = games_by_week(schedule)
    edge, _, tie_band = game_edges(schedule, strengths)
    # How far each team is from its rating, by (week, team, run). The last row is after all the games.
    sds = np.vstack([strengths.sd, np.sqrt(strengths.drift * games_a_week)]).astype(np.float32)
    paths = (_mirrored_normals(rng, sds.size, runs).reshape(*sds.shape, runs) * sds[..., None]).cumsum(axis=0)
    expected = paths[week, home] - paths[week, away] + edge[:, None].astype(np.float32)
    performance = expected + _mirrored_normals(rng, len(coming), runs)
    final_strength = paths[-1] + strengths.rating[:, None]
    if picks:
        rows = np.searchsorted(coming, list(picks))
        kept, picked = _obey(np.array(list(picks.values())), expected[rows], tie_band[rows], rng)
        performance += expected[:, kept] - expected
        performance[rows], final_strength = picked, final_strength[:, kept]

    size = np.abs(performance)
    margin = np.rint(size * np.float32(strengths.noise_sd)).clip(1)
    scores = SeasonScores.so_far(schedule, runs)
    if schedule.rules.points.overtime_loss:
        level = size < strengths.level_band
        margin[level] = 1
        scores.ending[coming] = level * (OVERTIME + (size < strengths.level_band * strengths.shoot_outs))
    scores.margin[coming] = np.copysign(margin, performance) * (size >= tie_band[:, None].astype(np.float32))
    scores.lower_score[coming] = rng.choice(strengths.lower_scores.astype(np.float32), margin.shape)
    return scores, final_strength.T


def _mirrored_normals(rng: np.random.Generator, rows: int, runs: int) -> Floats:
    """Half of the runs have the opposite luck to the other half, which makes their averages steadier."""
    half = rng.standard_normal((rows, (runs + 1) // 2), dtype=np.float32)
    return np.hstack([half, -half[:, : runs // 2]])


def _obey(results: Ints, expected: Floats, tie_band: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Make the picked games end as picked: the runs whose strengths to use, and those games' performances.

    A pick is evidence on the teams too, so each run's strengths are kept in proportion to how likely they
    make the picks. That gives what a subset of endless runs would.
    """
    low = np.choose(results + 1, [-np.inf, -tie_band, tie_band])[:, None]
    high = np.choose(results + 1, [-tie_band, tie_band, np.inf])[:, None]
    below, above = scipy.special.ndtr(low - expected), scipy.special.ndtr(high - expected)
    weight = scipy.special.softmax(np.log(np.maximum(above - below, 1e-300)).sum(axis=0))
    while 1 / (weight**2).sum() < _LEAST_VARIETY * len(weight):
        weight = scipy.special.softmax(0.8 * np.log(np.maximum(weight, 1e-300)))
    kept = rng.choice(len(weight), len(weight), p=weight)
    luck = scipy.special.ndtri(rng.uniform(below[:, kept], above[:, kept]).clip(1e-12, 1 - 1e-12))
    return kept, np.clip(expected[:, kept] + luck, low + 1e-6, high - 1e-6)

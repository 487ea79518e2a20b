"""Shrunk estimates before every game, with parameters that were themselves fitted on earlier seasons."""

from collections.abc import Sequence

import numpy as np

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.games.metrics import observe
from sportsreg_core.reversion.filter import TalentDrift
from sportsreg_core.reversion.fit import fit_metrics
from sportsreg_core.reversion.tracking import TalentParameters, TalentTrack, track
from sportsreg_core.stats.walk_forward import refit_at

# With nothing to fit on: an offence stabilises in 10 games and a defence in 20, and both last about 35.
_USUAL_DRIFT = TalentDrift(variance=np.array([1 / 10, 1 / 20]), keep=np.full(2, 0.98), carry=np.full(2, 0.75))
_UNFITTED = TalentParameters(_USUAL_DRIFT, mean=np.nan, home_edge=0, typical_attempts=np.nan, game_luck=0)
_MOST_SEASONS_IN_A_FIT = 8
# Each refit adds a pass over the whole league, so their number is bounded.
_REFITS = (0, 1, 2, 4, 8, 16, 32)


def pregame_tracks(league: League, names: Sequence[str]) -> dict[str, TalentTrack]:
    """Each metric's track, refitted after 1, 2, 4... 32 seasons, on the seasons just before.

    Parameters settle quickly, so refitting every season would cost far more and change little.
    """
    if league.team_games.empty:
        raise MissingData("This data has no games.")
    seasons = league.season_labels

    def fit_before(season: int) -> list[TalentParameters]:
        past = [earlier for earlier in seasons if earlier < season][-_MOST_SEASONS_IN_A_FIT:]
        fits = fit_metrics(league.seasons(past[0], past[-1]), names) if past else {}
        return [fit if isinstance(fit := fits.get(name), TalentParameters) else _UNFITTED for name in names]

    refits = refit_at([seasons[done] for done in _REFITS if done < len(seasons)], fit_before)
    models = [model for fit in refits.fits.values() for model in fit]
    tracks = track(league, [observe(league, name) for name in names] * len(refits.fits), models)
    in_use = refits.in_use(league.team_games["season"])
    return {name: TalentTrack(*np.choose(in_use, tracks[at :: len(names)])) for at, name in enumerate(names)}

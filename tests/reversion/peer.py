"""The model without opponents, written for statsmodels: every team's games as one long series."""

import numpy as np
from statsmodels.tsa.statespace.mlemodel import MLEModel

from sportsreg_core.games.assemble import assemble_team_rows
from sportsreg_core.games.metrics import observe
from sportsreg_core.reversion.filter import TalentDrift, TalentFilter


def as_bare_table(league):
    """The passing figures with no opponents or venues, which is what statsmodels' model can express."""
    columns = ["season", "team", "game_number", "pass_yards", "pass_attempts"]
    return assemble_team_rows(league.name, league.regular_season[columns])


def centred_rows(league, metric):
    """The rows with a `weight`, and a `value` measured from its round's mean as the fit measures it."""
    observed, rows = observe(league, metric), league.team_games
    weights = (observed.attempts / observed.attempts.mean()).fillna(0)
    rounds = [rows["season"], rows["game_number"]]
    shares = weights / weights.groupby(rounds).transform("sum")
    distances = observed.values - (observed.values * shares).groupby(rounds).transform("sum")
    return rows.assign(
        value=distances / np.sqrt(1 - shares.where(shares < 1)), weight=weights.where(shares < 1, 0)
    )


def parameters(fit):
    drift, noise = fit.drift, fit.noise_sd**2
    return np.array([drift.variance[0] * noise, drift.keep[0], drift.carry[0], noise])


def our_log_likelihood(league, fit):
    rows, both = centred_rows(league, fit.metric.name), fit.drift
    kalman = TalentFilter(rows, opponents=False)
    values, weights = rows[["value", "weight"]].fillna(0).to_numpy()[kalman.order].T
    drift = TalentDrift(both.variance[:1], both.keep[:1], both.carry[:1])
    mean, variance = (part[0] for part in kalman.run(values, weights, drift))
    seen = weights > 0
    spread = fit.noise_sd**2 * (variance[seen] + 1 / weights[seen])
    return -0.5 * np.sum(np.log(2 * np.pi * spread) + (values - mean)[seen] ** 2 / spread)


class TalentModel(MLEModel):
    """Parameters: talent variance, keep, carry and noise variance. A new team starts afresh."""

    def __init__(self, league, metric):
        rows = centred_rows(league, metric).sort_values("team", kind="stable")
        super().__init__(rows["value"].to_numpy(), k_states=1)
        self.weights = rows["weight"].where(rows["weight"] > 0, 1).to_numpy()
        self.same_team = (rows["team"] == rows["team"].shift(-1)).to_numpy()
        self.off_seasons = np.maximum(np.diff(rows["season"], append=0), 0)
        self["design"] = self["selection"] = np.ones((1, 1))
        self.scale_guess = rows["value"].var()

    @property
    def start_params(self):
        return np.array([self.scale_guess / 17, 0.97, 0.7, self.scale_guess])

    def transform_params(self, free):
        return np.array([np.exp(free[0]), *(1 / (1 + np.exp(-free[1:3]))), np.exp(free[3])])

    def untransform_params(self, params):
        return np.array([np.log(params[0]), *np.log(params[1:3] / (1 - params[1:3])), np.log(params[3])])

    def update(self, params, **options):
        variance, keep, carry, noise = super().update(params, **options)
        kept = keep * np.where(self.off_seasons, carry**self.off_seasons, 1) * self.same_team
        self["transition"] = kept[None, None]
        self["state_cov"] = (variance * (1 - kept**2))[None, None]
        self["obs_cov"] = (noise / self.weights)[None, None]
        self.ssm.initialize_known(np.zeros(1), np.array([[variance]]))

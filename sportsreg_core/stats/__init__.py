"""Statistics that every other folder uses: intervals, distributions, walk-forward fits and comparisons."""

from sportsreg_core.stats.distribution import Distribution
from sportsreg_core.stats.estimate import BAND, Estimate, Floats, Ints, evenly_spaced, mean

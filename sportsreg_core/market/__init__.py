"""Blending a model with the market, and judging out of sample whether it adds anything."""

from sportsreg_core.margins.implied import line_history
from sportsreg_core.margins.market import has_market
from sportsreg_core.market.blend import Blend, judge, scorable
from sportsreg_core.market.comparison import Comparison, compare
from sportsreg_core.market.market_lines import Against, has_past_lines, read_market
from sportsreg_core.market.scores import Score, by_season, calibration, running_gain, score_at, score_curve
from sportsreg_core.market.signals import BlendChoice, past_weights
from sportsreg_core.market.standing import Basis

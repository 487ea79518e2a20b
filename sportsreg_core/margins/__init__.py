"""The chance of every final margin or total, given a line or a book's prices."""

from sportsreg_core.margins.baselines import MIXTURE, NORMAL, OURS
from sportsreg_core.margins.implied import ScoreModels
from sportsreg_core.margins.model import MarginModel, TotalModel
from sportsreg_core.margins.study import MarginStudy, study_margins

"""The bet log: grading, editing and judging the bets that were made."""

from sportsreg_core.betting.log.grading import grade, last_leg, mentioning, still_open
from sportsreg_core.betting.log.results import NOT_PLAYED, with_results
from sportsreg_core.betting.log.track_record import FEWEST_BETS, Rate, TrackRecord, day_placed, judge_bets

"""Signal or luck: how much of a metric is talent, how soon that shows, and how long it lasts.

The model: `filter` follows talent, `likelihood` finds its parameters, `fit` prepares the games for that
and returns a `result`. `tracking` and `pregame` apply it to a league, from earlier slates only.

Streaks: `series` lays the games out for `textbook` and `shifts`.

The answers: `ranking`, `team_season`, `form` and `fades`, whose bets `betting` grades.
"""

from sportsreg_core.reversion.fades import THRESHOLDS, FadeHistory, FadeResults, FadeSignals, fade_history
from sportsreg_core.reversion.fit import fit_reversion
from sportsreg_core.reversion.form import FAR, SeasonForm, replay_form, season_form
from sportsreg_core.reversion.ranking import LUCK, UNKNOWN, rank_metrics
from sportsreg_core.reversion.result import ReversionFit
from sportsreg_core.reversion.series import game_series
from sportsreg_core.reversion.shifts import COLD, HOT
from sportsreg_core.reversion.team_season import ChangePoint, TalentSeason, TeamSeason, follow_season
from sportsreg_core.reversion.textbook import fit_textbook
from sportsreg_core.stats.estimate import BAND, LEVEL

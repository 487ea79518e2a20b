"""Which chances are certain by arithmetic, and not merely so in every run."""

import numpy as np

from sportsreg_core.season.ranking import rank_teams
from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.season.scores import OVERTIME, SeasonScores
from sportsreg_core.season.simulate import Picks
from sportsreg_core.stats.estimate import Bools


def settled_prizes(schedule: SeasonSchedule, picks: Picks) -> dict[str, Bools]:
    """By prize and team, whether every place that the team can still reach brings it, or none of them can.

    At its worst a team loses every game left and every tie-break, while all the others win theirs. That may
    ask too much of its rivals, so a place can be safe a little before this says so, and never after.
    """
    scores, open_games = SeasonScores.so_far(schedule, 2), schedule.coming & schedule.ranked
    for game, result in picks.items():
        scores.margin[game], scores.ending[game, 1], open_games[game] = result, OVERTIME, False
    fewest, most = scores.points_in(schedule.ranked & ~open_games)
    most = most + schedule.rules.points.win * schedule.count(open_games)
    # There is a run for each team at its best, and then one for each at its worst.
    own = np.eye(len(most), dtype=bool)
    favoured, settled = np.vstack([own, ~own]), {}
    places = rank_teams(schedule, np.where(favoured, most, fewest), 1.0 * favoured, scores=None)
    for name, prize in schedule.rules.prizes().items():
        least, furthest = np.sort([half[own] for half in np.split(places[prize.place], 2)], axis=0)
        won = (least >= prize.sure.start) & (furthest < prize.sure.stop)
        settled[name] = won | (furthest < prize.possible.start) | (least >= prize.possible.stop)
    return settled

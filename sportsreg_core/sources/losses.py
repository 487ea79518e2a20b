"""Refuses a download that has lost what the copy in hand holds."""

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.league import League

_WITHDRAWN = 8  # games a season: a cancelled game does leave the files, and a wrong figure may be taken back
_CALLED_OFF = 0.03  # of a season: coming games that may be postponed between two downloads


def check_nothing_lost(old: League, new: League) -> None:
    """Raise DataError if a season has lost more than a few games, or the scores, lines or stats of a few.

    Only games already played are held to their figures, since a coming game's line may be taken down. A
    playoff game that proves unneeded may go, and so may a fixture whose date was only estimated.
    """
    played, seasons = old.games["home_score"].notna(), old.games["season"]
    absent = pd.Series(~old.games.index.isin(new.games.index), old.games.index)
    unlisted = absent & ~(played | old.games["playoff"] | old.games["date_estimated"])
    too_many = unlisted.groupby(seasons).transform("mean") > _CALLED_OFF
    gone = pd.DataFrame({"games": (absent & played) | (unlisted & too_many)})
    before, after = _known(old).loc[old.played.index], _known(new)
    blanked = before & ~after.reindex(index=before.index, columns=before.columns, fill_value=False)
    for lost in (gone, blanked):
        counts = lost.groupby(seasons).sum()
        for column in counts.columns[counts.max() > _WITHDRAWN]:
            what = "" if lost is gone else f"{column} in "
            raise DataError(
                f"The new data is incomplete: it lacks {what}{counts[column].sum():,} games that the last "
                f"had, most of them in {counts[column].idxmax()}. If that lasts, deleting the league's zip "
                "from the cache folder accepts it."
            )


def _known(league: League) -> pd.DataFrame:
    """Whether each game has each fact, forecast and stat."""
    stats = league.team_games[league.stats].notna().groupby(league.team_games["game"]).any()
    models = league.models.reindex(league.games.index)
    return pd.concat([league.games.notna(), models.notna(), stats], axis=1)

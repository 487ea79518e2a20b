"""What a download lacks: what the copy in hand holds, or the games up to today."""

from datetime import datetime

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games import League

_WITHDRAWN = 8  # games a season: a cancelled game does leave the files, and a wrong figure may be taken back
_CALLED_OFF = 0.03  # of a season: coming games that may be postponed between two downloads
RESULTS_LAG = pd.Timedelta(days=3)


def how_far_behind(league: League, today: datetime) -> str | None:
    """A sentence if the league lacks the season under way, or its latest results."""
    sport, games, day = league.rules, league.games, pd.Timestamp(today.date())
    due, latest = sport.season_begun_by(today), league.season_labels[-1]
    if latest < due:
        return (
            f"This download has no games of {sport.season_name(due)}, so it is not current: "
            f"it ends with {sport.season_name(latest)}."
        )
    last_result = games["date"][games["home_score"].notna()].max()
    awaited = games["date"].between(last_result, day - RESULTS_LAG, "neither") & ~games["date_estimated"]
    if awaited.sum() > _WITHDRAWN:
        return f"This download is not current: its results stop on {last_result.day} {last_result:%B %Y}."
    return None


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

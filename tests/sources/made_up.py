"""An adapter for a league that does not exist, with a file a season."""

from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.sports import Sport
from sportsreg_core.sources.adapter import Adapter
from sportsreg_core.sources.files import RemoteFile

_GAMES = RemoteFile(
    Sport(), "{season}.csv", "https://example.org/{season}.csv", ["home", "away"], others=True, latest=3
)

PUB = Adapter(
    name="Pub League",
    title="Current Pub League",
    contents="scores",
    credit="the landlord",
    terms="personal use only",
    kinds={"games": _GAMES},
    build=lambda tables: assemble_league("Pub League", tables["games"]),
    personal_use=True,
)


def publish(mirror, *years):
    for year in years:
        mirror.faults[f"{year}.csv"] = f"season,home,away,home_score,away_score\n{year},A,B,2,1\n".encode()

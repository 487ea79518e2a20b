"""An adapter: a league's files, its credit and terms, and how the files become a league."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from sportsreg_core.errors import DataError
from sportsreg_core.games import League, sport_facts
from sportsreg_core.games.audit import audit
from sportsreg_core.sources.fetcher import Fetcher
from sportsreg_core.sources.files import Files, Kinds, RemoteFile, Tables


@dataclass(frozen=True)
class Adapter:
    """How one league is downloaded."""

    name: str
    """The league's key in sports.toml, which `download` takes."""
    title: str
    """The league's name in the app and in links."""
    contents: str
    """What is fetched and from where, as it would follow "Downloads"."""
    credit: str
    terms: str
    kinds: Kinds
    build: Callable[[Tables], League]
    """Makes the league from the files alone, with no network, for as long as any cache may hold them."""
    fetch_games: Callable[[Fetcher, Kinds], None] = Fetcher.get_games
    """Asks for whatever can have changed, but for the extras. Raises DataError if it is incomplete."""
    notes: Sequence[str] = ()
    """What the league's notes always say."""
    code: str = ""
    """The publisher's name for the league."""
    personal_use: bool = False
    """The terms allow no more: a hosted app does not offer it, and only a person's request refreshes it."""

    @property
    def extras(self) -> dict[str, RemoteFile]:
        """The files that come only on request, and from then on with every refresh."""
        return {name: kind for name, kind in self.kinds.items() if kind.contents}

    def extras_in(self, names: Collection[str]) -> frozenset[str]:
        """Those of them that files of these names include."""
        return frozenset(name for name, kind in self.extras.items() if kind.among(names))

    def league(self, files: Files) -> League:
        """The league in these files, audited. Raises DataError if they are not what the adapter expects."""
        tables = Tables(sport_facts(self.name), self.kinds, files, self.code)
        try:
            league = self.build(tables)
        except DataError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise DataError("The files hold values that their publisher does not usually write.") from error
        return audit(replace(league, name=self.title, notes=(*league.notes, *tables.notes, *self.notes)))

    def __repr__(self) -> str:
        return f"<Adapter {self.name!r}: {self.credit}>"

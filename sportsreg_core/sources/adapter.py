"""An adapter: a league's files, its credit and terms, and how the files become a league."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sportsreg_core.errors import DataError
from sportsreg_core.games.audit import audit
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import sport_facts
from sportsreg_core.shipped import read_toml
from sportsreg_core.sources.fetcher import Fetcher
from sportsreg_core.sources.files import Files, RemoteFile, Tables


def _fetch_recent(adapter: "Adapter", fetcher: Fetcher) -> None:
    came = [fetcher.get_recent(kind) for kind in adapter.kinds.values() if kind.url and not kind.extra]
    if not any(came) and (fetcher.problems or not fetcher.files):
        raise DataError(" ".join(fetcher.problems[-1:]) or "The server has none of its seasons.")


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
    kinds: Mapping[str, RemoteFile]
    build: Callable[["Adapter", Tables], League]
    """Makes the league from the files alone, with no network, for as long as any cache may hold them."""
    fetch_games: Callable[["Adapter", Fetcher], None] = _fetch_recent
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
        tables = Tables(sport_facts(self.name), self.kinds, files)
        try:
            league = self.build(self, tables)
        except DataError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise DataError("The files hold values that their publisher does not usually write.") from error
        return audit(replace(league, name=self.title, notes=(*league.notes, *tables.notes, *self.notes)))

    def __repr__(self) -> str:
        return f"<Adapter {self.name!r}: {self.credit}>"


def declared(
    module: str, build: Callable[[Adapter, Tables], League], **functions: Mapping[str, object]
) -> list[Adapter]:
    """A module's leagues in sources.toml. `functions` has any `parse`, `audit` or `is_whole` by kind."""
    shared = dict(read_toml("sources")[module])
    leagues, files, adapters = shared.pop("leagues"), shared.pop("files"), []
    for name, own in leagues.items():
        kinds = {}
        for kind, entry in files.items():
            like = entry.get("like", kind)
            fields: dict[str, Any] = {**files[like], **functions.get(like, {}), **entry}
            fields.pop("like", None)
            fields |= {key: fields[key].replace("{code}", own.get("code", "")) for key in ("name", "url")}
            if name in fields.pop("leagues", leagues):
                kinds[kind] = RemoteFile(sport_facts(name), **fields)
        adapters.append(Adapter(name, kinds=kinds, build=build, **{"title": name, **shared, **own}))
    return adapters

"""The leagues that can be downloaded, as data/sources.toml declares them."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import sport_facts
from sportsreg_core.shipped import read_toml
from sportsreg_core.sources.adapter import Adapter
from sportsreg_core.sources.files import RemoteFile

_FUNCTIONS = {"fetch_games", "parse", "audit", "is_whole"}


def _declared(publisher: str, entry: dict[str, Any]) -> Iterator[Adapter]:
    """A publisher's leagues. Its module has `build`, and any other function that the entry names."""
    module, shared = import_module(f"sportsreg_core.sources.{publisher}"), dict(entry)
    leagues, files = shared.pop("leagues"), shared.pop("files")

    def with_functions(fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {key: getattr(module, fields[key]) for key in fields.keys() & _FUNCTIONS}

    for name, own in leagues.items():
        kinds = {}
        for kind, file in files.items():
            fields = files[file.get("like", kind)] | file
            fields.pop("like", None)
            fields |= {key: fields[key].replace("{code}", own.get("code", "")) for key in ("name", "url")}
            if name in fields.pop("leagues", leagues):
                kinds[kind] = RemoteFile(sport_facts(name), **with_functions(fields))
        yield Adapter(name, kinds=kinds, build=module.build, **with_functions({"title": name} | shared | own))


ADAPTERS = [adapter for publisher in read_toml("sources").items() for adapter in _declared(*publisher)]


def adapter_for(name: str) -> Adapter:
    """The adapter of the league with this name or title, in any case."""
    for adapter in ADAPTERS:
        if str(name).casefold() in (adapter.name.casefold(), adapter.title.casefold()):
            return adapter
    names = ", ".join(adapter.name for adapter in ADAPTERS)
    raise SportsRegError(f"There is no download called {name!r}. Choose from {names}.")


def offered(hosted: bool) -> list[Adapter]:
    """The adapters that an app may offer: when hosted, none whose terms allow only personal use."""
    return [adapter for adapter in ADAPTERS if not (hosted and adapter.personal_use)]

"""Every view of every page, on every kind of data, with its controls at both ends and with junk in the URL.

On the small leagues each control moves alone. On the large ones they move together, unless
SPORTSREG_FULL_SWEEP is set, which takes far longer.
"""

import os
from functools import cache

import pytest

import sportsreg_core as sr
from tests import shared_data
from tests.pages import PAGES, open_page

JUNK = ("<b>junk</b>", "nan", "1e999", "-1")
UPLOADS = sorted(path.name for path in shared_data.UPLOADS.glob("*") if path.name != "expected.csv")


def from_csv(table):
    return sr.read_league(("games.csv", table.to_csv(index=False).encode()))


def games(seasons=2):
    league = sr.simulate_league(seed=2, seasons=seasons, teams=8)
    return league.games[["date", "home", "away", "home_score", "away_score", "market_margin"]]


def bare_table():
    return sr.simulate_league(seasons=1).regular_season[["team", "game_number", "pass_yards"]]


SMALL = {
    "small league": lambda: sr.simulate_league(seasons=3, teams=8),
    "one game": lambda: from_csv(games().head(1)),
    "one team": lambda: from_csv(games().query("home == 'Team 01' or away == 'Team 01'")),
    "no results yet": lambda: from_csv(games(1).assign(home_score=None, away_score=None)),
    "a constant column": lambda: from_csv(games().assign(home_snaps=60, away_snaps=60)),
    "constant scores": lambda: from_csv(games().assign(home_score=1, away_score=1, market_margin=0)),
    "no dates": lambda: from_csv(games(1).drop(columns="date")),
    "a bare table": lambda: from_csv(bare_table().assign(snaps=60)),
    "standings": lambda: sr.read_league(("table.csv", b"team,wins,losses\nA,8,2\nB,2,8\nC,5,5\nD,5,5\n")),
}
BUILT_IN = ["NFL sample", "Simulated league"]


@cache
def league_called(name):
    if name in SMALL:
        return SMALL[name]()
    return shared_data.nfl_league() if name == "download" else shared_data.uploaded(name)


def ends(app):
    """The two ends of each control on the page, as the URL writes them."""
    found = {}
    for control in app.main:
        proto = getattr(control, "proto", None)
        if not (key := getattr(proto, "query_param_key", "")):
            continue
        if control.type in ("slider", "number_input"):
            pair = [f"{end:.10g}" for end in (proto.min, proto.max)]
            is_range = control.type == "slider" and len(proto.default) == 2
            found[key] = [[end, end] for end in pair] if is_range else pair
        elif control.type == "multiselect":
            found[key] = ["", list(proto.options)]
        elif control.type in ("toggle", "checkbox"):
            found[key] = ["false", "true"]
        elif control.type == "text_input":
            found[key] = ["", "99999"]
        else:
            options = [getattr(option, "content", option) for option in proto.options]
            found[key] = options if key.endswith("_view") else options[:1] + options[-1:]
    return found


def links(controls, one_at_a_time):
    if one_at_a_time:
        yield from ({key: end} for key, pair in controls.items() for end in pair)
    for place in (0, -1):
        yield {key: pair[place] for key, pair in controls.items() if pair}
    for junk in JUNK if one_at_a_time else JUNK[:1]:
        yield dict.fromkeys([*controls, "book"], junk)


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("data", [*SMALL, *BUILT_IN, "download", *UPLOADS])
def test_a_result_or_a_sentence(data, page, request):
    if data not in (*SMALL, *BUILT_IN):
        request.getfixturevalue("shared")
    league, base = (None, {"data": data}) if data in BUILT_IN else (league_called(data), {})
    one_at_a_time = data in ("small league", "one game") or bool(os.environ.get("SPORTSREG_FULL_SWEEP"))
    failures = []

    def controls_at(link):
        try:
            return ends(open_page(page, league, **base, **link))
        except AssertionError as error:
            failures.append(f"{link}: {error}")
            return {}

    first = controls_at({})
    views = [{key: name} for key, names in first.items() if key.endswith("_view") for name in names]
    for view in views or [{}]:
        controls = {key: pair for key, pair in controls_at(view).items() if key not in view}
        for link in links(controls, one_at_a_time) if controls else ():
            controls_at(view | link)
    if failures:
        pytest.fail("\n".join(failures[:3]), pytrace=False)

"""The two teams of each row, and which of them a column such as "winner's points" is about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import nan
from pathlib import PurePath

import numpy as np
import pandas as pd

from sportsreg_core.games.matching.pairing import pair_names, renamed
from sportsreg_core.games.matching.teams import teams_called
from sportsreg_core.games.reading.cells.typed import TypedSheet
from sportsreg_core.games.reading.names import not_franchises
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, SCORES, SHAPES, SIDES, other_side
from sportsreg_core.games.reading.tables.table import Texts
from sportsreg_core.games.reading.vocabulary import NO, SIDE_WORDS, YES, key
from sportsreg_core.games.teams import franchises_called, has_franchises
from sportsreg_core.stats.estimate import Bools, Floats, Ints
from sportsreg_core.words import listed

_NOT_A_TEAM = re.compile(r"(?i)\d{4}(-\d\d)?|game ?logs?|games|logs?|schedule|results|season|team|stats")


@dataclass(frozen=True, repr=False, kw_only=True)
class Sides(TypedSheet):
    """A sheet with each row's two teams. `site` is 1 where the first is at home, -1 where away, else 0."""

    first: Texts
    second: Texts
    site: Floats
    mirror: Ints | None
    """Where every game has a row for each team: the position of the other one, or the row's own if none."""

    @property
    def alone(self) -> Bools:
        """In a table with two rows a game, the rows that lack their other one."""
        return np.asarray(self.mirror == np.arange(len(self.first)))

    @property
    def in_every_row(self) -> frozenset[str]:
        """The teams that play in all the rows."""
        teams = {self.first[0], self.second[0]} - {""}
        return frozenset(team for team in teams if ((self.first == team) | (self.second == team)).all())

    def direction(self, side: str) -> Floats:
        """1 where `side` is the row's first team, -1 where it is the second, NaN where nothing says."""
        if side in self.shape:
            return np.full(len(self.first), 1.0 if side == self.shape[0] else -1.0)
        for role, sign in ((side, 1), (other_side(side), -1)):
            if header := self.header(role):
                named = sign * self.which(self.text(header))
                # "Home favourite" is a yes or a no about the home team.
                is_flag = side in SHAPES[3] and re.search("home|away", key(header))
                return named * self.direction("home") if is_flag else named
        return np.where(self.site != 0, self.site * {"home": 1, "away": -1}.get(side, nan), nan)

    def which(self, texts: Texts) -> Floats:
        """1 where a cell names the first team, by name, by its side or by "yes"; -1 for the second."""
        rows, distinct = pd.factorize(texts)
        keys, teams = list(map(key, distinct)), self.teams(texts)
        homes = np.array([(word in SIDE_WORDS["home"]) - (word in SIDE_WORDS["away"]) for word in keys])[rows]
        by_site = np.where(homes * self.site != 0, homes * self.site, nan)
        named = np.where(teams == self.first, 1, np.where(teams == self.second, -1, by_site))
        says = np.array([(word in YES) - (word in NO) if word else nan for word in keys], float)
        if says.all() and np.isnan(named[~np.isnan(says[rows])]).any():
            return says[rows]
        for row in np.flatnonzero(np.isnan(named) & (texts != "")):
            playing = self.first[row], self.second[row]
            if len(called := teams_called(self.sport.name or None, texts[row], playing)) == 1:
                named[row] = 1 if called[0] == playing[0] else -1
        return named

    def favourite(self, *, otherwise: float = nan, by_model: bool = False) -> Floats:
        """1 where the file names the first team as the favourite, or as a model's pick; -1 for the second."""
        if by_model and (header := self.header("pick")):
            return self.which(self.text(header))
        named = self.headers("favourite", "underdog")
        return self.direction("favourite") if named else np.full(len(self.first), otherwise)

    def both(self, figure: str, headers: Mapping[str, str] | None = None) -> tuple[Floats, Floats]:
        """A figure such as "score" for the first and the second team. `headers` are columns by role."""
        headers = headers or {role: header for header, role in self.roles.items()}
        first = second = self.column()
        # The columns for the rows' own two sides come last, and so count most.
        for side in sorted(SIDES, key=self.shape.__contains__):
            if header := headers.get(f"{side}_{figure}"):
                direction = self.direction(side)
                first = np.where(direction == 1, self.column(header), first)
                second = np.where(direction == -1, self.column(header), second)
        return first, second

    def from_mirror(self, values: Floats) -> Floats:
        """What the opponent's own row says; NaN where there is none."""
        return self.column() if self.mirror is None else np.where(self.alone, nan, values[self.mirror])


def read_sides(typed: TypedSheet) -> Sides:
    """Each row's two teams, under their one name."""
    site, (own, other) = typed.setting["site"], map(typed.header, typed.shape)
    second = typed.teams(typed.text(other)) if other else np.full(len(site), "", object)
    # A player whose team is not given stands for himself.
    named = own or typed.header("player")
    first = typed.teams(typed.text(named) if named else np.full_like(second, _team_of_log(typed, second)))
    if (mirror := _pair_rows(typed, site) if own and not other else None) is not None:
        second = first[mirror]
    if matchup := typed.header("matchup"):
        # Both of a game's rows may have the same matchup.
        site = np.where(first == second, -site, site)
        second = np.where(first == second, typed.teams(typed.text(matchup)), second)
    if other and typed.shape == BY_TEAM:
        second = _opponents_as_teams(typed, first, second)
    if has_franchises(typed.sport.name) and not typed.layout.exact:
        first, second = _franchises(typed, first.copy(), second.copy())
    if other and typed.shape == BY_TEAM:
        mirror = _find_mirror(first, second, typed.when)
    sides = Sides(**vars(typed), first=first, second=second, site=site, mirror=mirror)
    sides.note("the opponent has no row for this game. Check its date and teams.", sides.alone)
    if header := other or own:
        sides.refuse(first == second, header, "is on both sides of the game. Correct one of the teams.")
    return replace(sides, site=np.nan_to_num(sides.direction("home"))) if sides.header("home") else sides


def _team_of_log(typed: TypedSheet, opponents: Texts) -> str:
    """Whose log this is: as chosen, or else from the file's name."""
    if team := typed.choices.get("team", "").strip():
        return team
    path, _, tab = typed.name.partition(" [")
    title = tab.rstrip("]") if tab and not re.match(r"(?i)sheet|table|\d{4}", tab) else PurePath(path).stem
    parts = re.findall(r"[^\W_]+", title)
    phrases = (" ".join(parts[start : start + size]) for size in (3, 2, 1) for start in range(len(parts)))
    found = ({*franchises_called(typed.sport.name, phrase)} - {*opponents} for phrase in phrases)
    team = next((codes.pop() for codes in found if len(codes) == 1), "")
    team = team or " ".join(_NOT_A_TEAM.sub("", title.replace("_", " ")).split()).strip(" -") or title
    typed.assume("team", team)
    typed.note(f"it does not say whose log it is, so the team was taken from the file's name: {team}.")
    return team


def _franchises(typed: TypedSheet, first: Texts, second: Texts) -> tuple[Texts, Texts]:
    """In a known league, "New York" is whichever New York team has no other game that day."""
    league, when, eras = typed.sport.name, typed.when, np.nan_to_num(typed.setting["era"])
    if not (odd := not_franchises(league, {*first, *second})):
        return first, second
    busy = {*zip(first, when, strict=True), *zip(second, when, strict=True)}
    for side in (first, second):
        for row in np.flatnonzero(np.isin(side, odd)):
            codes = franchises_called(league, side[row], int(eras[row]) or None)
            if len(free := [code for code in codes if (code, when[row]) not in busy]) == 1 < len(codes):
                typed.note(f'"{side[row]}" was read as {free[0]}, the one with no other game then.', [row])
                side[row] = free[0]
    # Lines that are added to a league have their names checked against its own.
    left = sorted({*first, *second} & {*odd}) if np.isnan(typed.today) else []
    text = f"these names are not one {league} team's: {listed(left)}."
    typed.note(text, np.isin(first, left) | np.isin(second, left))
    return first, second


def _opponents_as_teams(typed: TypedSheet, first: Texts, second: Texts) -> Texts:
    """A team may have another name as an opponent than in its own rows. The game's other row shows who."""
    when, own = typed.when, first == second
    if own.any() and not typed.headers(*SCORES):
        named_by = {(second[at], when[at]): first[at] for at in np.flatnonzero(~own)}
        second = second.copy()
        second[own] = [named_by.get((first[at], when[at]), "an unknown team") for at in np.flatnonzero(own)]
        text = "a team is listed as its own opponent; the real one was taken from the other team's row."
        typed.note(text, own)
    strangers = not_franchises(typed.sport.name, {*second} - {*first, *typed.choices.get("names", {})})
    if not strangers or typed.layout.exact or len({*first}) < 2:
        return second
    scored, allowed = (typed.column(typed.header(f"{side}_score")) for side in BY_TEAM)
    rows = {"home": first, "away": second, "day": when, "home_score": scored, "away_score": allowed}
    odd = np.isin(second, strangers)
    wanted = {name: each[odd] for name, each in rows.items()}
    paired = pair_names(wanted, rows | {"away": np.where(odd, "", second)}, strangers)
    for name, team in paired.items():
        typed.note(f'"{name}" was taken for "{team}", as the games\' other rows show.', second == name)
        typed.assume("names", team, name)
    return renamed(second, paired)


def _pair_rows(typed: TypedSheet, site: Floats) -> Ints | None:
    """For rows that name no opponent: the other row of each game, by its id or else as the next row."""
    if typed.headers("player", "selection", "price"):
        return None
    if header := typed.header("game_id"):
        sizes = np.bincount(typed[header].codes)[typed[header].codes]
        if sizes.mean() > 1.5 and sizes.max() < 8:
            problem = "is not on exactly two rows. Give each game a row for each team."
            typed.refuse(sizes != 2, header, problem)
            order = np.argsort(typed[header].codes, kind="stable")
            return np.asarray(order[np.argsort(order) ^ 1])
    if not (typed.header("site") and typed.header("team_score")) or len(site) < 2 or typed.is_bare:
        return None
    teams = typed.text(header := typed.headers("team")[0])
    mirror = np.arange(len(site))
    follows = (site[:-1] == -site[1:]) & (teams[:-1] != teams[1:]) & ~(np.abs(np.diff(typed.when)) > 0)
    # Where the same side always comes first, a lost row does not pair the rows of two games.
    if np.mean(site[:-1] * site[1:] <= 0) > 0.9:
        follows &= site[:-1] * np.sum(site[:-1][follows]) >= 0
    for at in np.flatnonzero(follows):
        if mirror[at] == at:
            mirror[at], mirror[at + 1] = at + 1, at
    if (alone := mirror == np.arange(len(site))).mean() > 0.2 and not typed.layout.name:
        return None
    typed.refuse(alone, header, "has no opponent in the next row. Keep a game's two rows together.")
    return mirror


def _find_mirror(first: Texts, second: Texts, days: Floats) -> Ints | None:
    """For rows that name the opponent: the other row of each game, or the row itself if there is none."""
    days = np.nan_to_num(days)
    # Of two teams' meetings on one day, the first goes with the first.
    nth = pd.Series(days).groupby([first, second, days]).cumcount()
    rows = pd.MultiIndex.from_arrays([first, second, days, nth])
    mirror = rows.get_indexer(rows.swaplevel(0, 1))
    return np.where(mirror < 0, np.arange(len(mirror)), mirror) if np.mean(mirror >= 0) > 0.8 else None

"""Decides what each column is: by the user's word, a publisher's layout, synonyms, and then its contents."""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import isfinite

from sportsreg_core.errors import DataError
from sportsreg_core.games.reading import cells
from sportsreg_core.games.reading.dates import clock_hours, is_dated
from sportsreg_core.games.reading.forecasts import guess_model_roles
from sportsreg_core.games.reading.layouts import (
    Layout,
    key,
    means,
    pattern,
    publishers,
    rules,
    side_words,
    synonyms,
    words,
)
from sportsreg_core.games.reading.packed import join_date, unpack
from sportsreg_core.games.reading.roles import (
    BY_TEAM,
    CALENDAR,
    RECORD,
    ROLES,
    SHAPES,
    SIDES,
    can_repeat,
    shape_of,
)
from sportsreg_core.games.reading.stats import guess_stat_roles
from sportsreg_core.games.reading.table import Table, listed

_STAGES = ("regular", "playoff", "exhibition")


def assign_roles(table: Table) -> None:
    """Give every column a role in `table.roles`. Each step takes only the columns and roles still free."""
    keys = {key(header) for header in table.cells}
    table.layout = next((layout for layout in publishers() if layout.fits(keys)), Layout())
    guess = _Guess(table, unpack(table))
    guess.as_chosen()
    guess.by_layout()
    guess.teams()
    guess.game_facts()
    if shape := shape_of(table.roles.values()):
        guess.figures(shape)
        guess.plain_scores(shape)
        guess.record()
        if not table.layout.only:
            table.roles |= guess_model_roles(table)
            table.roles |= guess_stat_roles(table, shape)
        guess.numbered_figures(shape)
    table.roles = {header: table.roles.get(header, "ignore") for header in table.cells}


def no_games(table: Table) -> DataError:
    return DataError(
        f"{table.name}: no games were found in it, because no columns name the teams. Its headers are "
        f"{listed(table.cells)}. Name them home and away (or team and opponent), or say what each column is "
        '(in Python, columns={"its header": "home"}).'
    )


class _Guess:
    def __init__(self, table: Table, unpacked: dict[str, str]) -> None:
        self.table, self.unpacked = table, unpacked
        self.by_key: dict[str, list[str]] = defaultdict(list)
        for header in table.cells:
            group, title = table.groups.get(header, ("", header))
            if group:
                self.by_key[key(header)].append(header)
            if (
                key(group) not in {word for side in BY_TEAM for word in side_words(side)}
                and header not in unpacked.values()
            ):
                self.by_key[key(title)].append(header)

    def called(self, names: Iterable[str]) -> list[str]:
        """The free columns with these names, in the names' order."""
        found = (header for name in names if name in self.by_key for header in self.by_key[name])
        return [header for header in found if header not in self.table.roles]

    def candidates(self, role: str) -> list[str]:
        return self.called(synonyms().get(role, [])) + (
            [self.unpacked[role]] if role in self.unpacked else []
        )

    def take(self, role: str, headers: Iterable[str]) -> None:
        """Give the role to the first free one of these columns, unless another has it."""
        roles = self.table.roles
        if (can_repeat(role) or role not in roles.values()) and (
            header := next((each for each in headers if each not in roles), None)
        ):
            roles[header] = role

    def numeric(self, headers: Iterable[str]) -> list[str]:
        return [header for header in headers if cells.is_numeric(self.table, header)]

    def as_chosen(self) -> None:
        table = self.table
        for header, role in table.choices.get("columns", {}).items():
            if role not in ROLES:
                raise DataError(f'"{role}" is not a role for a column. Choose from {", ".join(ROLES)}.')
            if header in table.cells:
                if not can_repeat(role) and (other := table.header(role)):
                    raise DataError(
                        f'{table.name}: "{other}" and "{header}" cannot both be {role}. Choose one.'
                    )
                table.roles[header] = role

    def by_layout(self) -> None:
        table = self.table
        for role, names in table.layout.roles.items():
            self.take(
                role,
                (header for header in self.called(names) if role == "sport" or table.column(header).sample()),
            )
        for role, expression in table.layout.patterns.items():
            for header in table.cells:
                if re.fullmatch(expression, header, re.IGNORECASE) and table.column(header).sample():
                    table.roles.setdefault(header, role)

    def teams(self) -> None:
        table = self.table
        for side in SIDES:
            self.take(side, filter(self._is_text, self.candidates(side)))
        for shape in SHAPES[:3]:
            # Teams may go by number.
            numbered = [self.numeric(self.candidates(side)) or table.headers(side) for side in shape]
            if (
                all(numbered)
                and not table.header("opponent")
                and shape_of(table.roles.values()) in (None, BY_TEAM)
            ):
                for side, headers in zip(shape, numbered, strict=True):
                    self.take(side, headers)
        if not shape_of(table.roles.values()):
            self.take("team", self.numeric(self.candidates("team")))
        for side in {"home", "away"} - {*(shape_of(table.roles.values()) or ())}:
            # Without its partner, a column called "home" says where a game was played.
            if (
                (header := table.header(side))
                and header not in table.choices.get("columns", {})
                and _is_site(table.column(header).sample())
            ):
                del table.roles[header]

    def game_facts(self) -> None:
        table = self.table
        for role in CALENDAR:
            self.take(role, (header for header in self.candidates(role) if self._fits(header, role)))
        if table.header("month") and table.header("day_of_month") and not table.header("date"):
            join_date(table)
        unnamed = [header for header in table.cells if pattern("unnamed").fullmatch(key(header))]
        self.take(
            "site", (each for each in unnamed if "@" in table.column(each).texts and self._fits(each, "site"))
        )
        self.take("kickoff", (header for header in unnamed if self._fits(header, "kickoff")))
        if table.headers(*SIDES):
            return
        free = [header for header in table.cells if header not in table.roles]
        texts = [header for header in free if self._is_text(header)]
        numbered = any(map(table.header, ("game_number", "week", "date")))
        if self.candidates("wins") and self.candidates("losses"):
            self.take("team", texts)
        elif numbered and texts:
            self.take("team", self.called(["name", "player"]))
        elif numbered:
            # One team's figures, with no name at all.
            table.roles |= guess_stat_roles(table, BY_TEAM)

    def figures(self, shape: tuple[str, str]) -> None:
        """Scores, lines and prices. Those of the row's own two sides come first."""
        table = self.table
        named = [side for pair in SHAPES if any(map(table.header, pair)) for side in pair]
        # With a site, "home score" means something in a team's row too.
        sides = [*shape, *named, *(SHAPES[0] if table.header("site") and table.header(shape[1]) else ())]
        unsided = [
            role
            for role in synonyms()
            if role.partition("_")[0] not in SIDES and role not in RECORD + CALENDAR
        ]
        sided = [role for side in sides for role in synonyms() if role.startswith(f"{side}_")]
        for role in ["team_score", "opponent_score"] if table.is_bare else [*unsided, *sided]:
            # "GA" is goals against in a team's row, and only elsewhere the away side's goals.
            shortest = 3 if role.partition("_")[0] in set(sides) - set(shape) else 1
            headers = (header for header in self.candidates(role) if len(header) >= shortest)
            self.take(role, (header for header in headers if self._fits(header, role)))
        if not table.headers("spread", *(f"{side}_spread" for side in SIDES)) and not table.is_bare:
            self.take("spread", (header for header in table.cells if means("books_line", header)))

    def plain_scores(self, shape: tuple[str, str]) -> None:
        """Scores whose headers name no side, such as PTS and PTS, go to the teams in their columns' order."""
        table = self.table
        order = [role for header in table.cells if (role := table.roles.get(header)) in shape]
        roles = [f"{side}_score" for side in (shape if shape == BY_TEAM else order)]
        for role, packed in zip(roles, ("first_score", "second_score"), strict=True):
            self.take(role, self.candidates(packed))
        if table.is_bare and not table.header("opponent_score"):
            return  # points are one more of the team's figures
        for word in rules("columns")["fields"]["score"]:
            headers = self.called([word])
            if len(headers) == 2 or (shape == BY_TEAM and word != "g"):
                for role, header in zip(roles, headers, strict=False):
                    self.take(role, [header])
        if table.header(shape[1]):
            for side in shape:
                self.take(f"{side}_score", self.numeric(self.called(side_words(side)[:2])))
        # PF alone is personal fouls, and PA alone is plate appearances.
        if (
            shape == BY_TEAM
            and self.called(["pf"])
            and self.called(["pa"])
            and not table.header("team_score")
        ):
            self.take("team_score", self.called(["pf"]))
            self.take("opponent_score", self.called(["pa"]))

    def numbered_figures(self, shape: tuple[str, str]) -> None:
        """Side 1 is usually at home, but under "away, home, score1, score2" it is the visitor."""
        table = self.table
        chosen = table.choices.get("columns", {})
        home = table.header("home")
        if shape[0] == "home" and home and "1" in home and home not in chosen and not table.layout.name:
            table.note(f'"{home}" was taken for the home team.')
        if table.numbered_sides == shape:
            return
        for header, role in table.roles.items():
            side, _, figure = role.partition("_")
            # The 2 of a repeated header, "PTS (2)", is not the file's own.
            title = table.groups.get(header, ("", header))[1]
            if figure and side in shape and header not in chosen and means("numbered_side", title):
                other = shape[side == shape[0]]
                table.roles[header] = f"{other}_{figure}"
                table.note(f'"{header}" was taken for the {other} team\'s, by the order of the columns.')

    def record(self) -> None:
        """Wins and losses make standings if they come once a team and season, and not after every game."""
        table = self.table
        team = table.header("team")
        if (
            team is None
            or table.header("opponent")
            or not all(self.numeric(self.candidates(role)) for role in RECORD[:2])
        ):
            return
        by_game = [header for header in table.headers("date", "week", "game_number") if key(header) != "g"]
        if not by_game or len(table.column(team).texts) == len(table.rows):
            for role in RECORD:
                self.take(role, self.numeric(self.candidates(role)))

    def _is_text(self, header: str) -> bool:
        return any(self.table.column(header).texts) and not cells.is_numeric(self.table, header)

    def _fits(self, header: str, role: str) -> bool:
        """Whether a column's contents are what its header suggests."""
        table = self.table
        sample = table.column(header).sample()
        if role.endswith("_score"):
            return len(key(header)) > 2 or not sample or cells.is_numeric(table, header)
        if not sample:
            return False
        match role:
            case "date":
                # "Day" may be a count, but five digits are a spreadsheet's way to keep a date.
                counts = cells.is_numeric(table, header) and len(sample[0]) < 5
                return "date" in key(header) or (is_dated(table, header) and not counts)
            case "kickoff":
                return any(isfinite(clock_hours(text)) for text in sample)
            case "site":
                # Sides that go by 1 and 2 are a site too, though one that has to be asked about.
                numbered = set(sample) == {"1", "2"} and not table.header("home") and key(header) not in SIDES
                return numbered or _is_site(sample)
            case "stage":
                known = sum(any(means(stage, text) for stage in _STAGES) for text in sample)
                # "Conference" is a playoff round, but not beside "Non-conference", or only "Division".
                kinds = set(map(key, sample))
                if any(kind.startswith("non") for kind in kinds) or kinds <= {"conference", "division"}:
                    return False
                return any(means("regular", text) for text in sample) or known == len(sample)
            case "outcome":
                return all(re.match(r"(?i)([wltd]|win|won|loss|lost|tie|draw)\b", text) for text in sample)
            case "game_number":
                # Two columns called G are goals.
                return cells.is_numeric(table, header) and len(self.by_key[key(header)]) == 1
            case "day_of_month":
                return cells.is_numeric(table, header) and bool(table.header("month"))
            case "month":
                return not table.header("date") and bool(self.numeric(self.called(["day"])))
        return not role.endswith(("quarterback", "coach", "weekday")) or not cells.is_numeric(table, header)


def _is_site(sample: list[str]) -> bool:
    known = words("at_home") | words("away") | words("neutral") | words("yes") | words("no")
    return bool(sample) and 3 * sum((key(text) or text) in known for text in sample) >= 2 * len(sample)

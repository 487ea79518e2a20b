"""Stage 5: the audit of a table's games and quotes, whose findings name rows or become questions."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.audit import check_prices, check_results
from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import UNNAMED_BOOK, latest_quotes, no_vig_slips
from sportsreg_core.games.reading.games.game_set import GameSet
from sportsreg_core.games.reading.roles.sheet import Sheet
from sportsreg_core.prices import format_american
from sportsreg_core.words import listed


def audit_games(games: GameSet, *, leading: bool) -> GameSet:
    """The games that pass. Only the `leading` table's names are judged: others' are paired with them."""
    sheet, aside = games.sheet, np.zeros(len(games), bool)
    findings = check_results(games.facts, sheet.sport, whole=not games.logged)
    for finding in () if sheet.layout.exact else findings:
        if finding.kind == "same_score":
            raise sheet.error(f"{finding.text} Check which columns hold the scores, or get the file again.")
        if finding.kind != "twins":
            out = finding.kind == "aside"
            games.note(finding.text + " It was left out." * out, finding.where, left_out=out)
            aside[finding.where] |= out
        elif leading and (names := finding.twins.keys() - sheet.choices.get("names", {})):
            same = {name: finding.twins[name] for name in sorted(names)}
            options = {"they are the same": same, "they are different teams": {name: name for name in same}}
            rows = games.rows(finding.where).tolist()
            cause = f"{finding.text} See row {listed(rows)} ({sheet.describe(rows[0])})."
            raise sheet.question(cause, "names", options)
    return games.without(aside)


def check_scales(tables: Sequence[GameSet], onto: League | None) -> None:
    """Refuse a stat that is a share in one place and a percentage in another, which would pass for talent."""
    columns = [(table.sheet.name, *each) for table in tables for each in table.stats.items()]
    if onto:
        tracked = (rows.select_dtypes("float").items() for rows in (onto.team_games, onto.player_games))
        columns += [(onto.name, str(stat), figures.to_numpy()) for stat, figures in chain(*tracked)]
    shares, larger = {}, {}
    for place, stat, figures in columns:
        own = figures[np.abs(figures) > 0]
        if len(own) > 1 and 0 < own.min() < 1 and own.max() <= 1:
            shares[stat] = place, own.mean()
        elif len(own) > 1 and own.min() > 1:
            larger[stat] = place, own.mean()
    for stat in sorted(shares.keys() & larger.keys()):
        (one, share), (other, percentage) = shares[stat], larger[stat]
        if 50 < percentage / share < 200:
            cause = f'"{stat}" is about {share:.2f} in {one} and {percentage:.0f} in {other}.'
            advice = "Write it as a percentage in both or in neither, or leave that column out of one."
            raise DataError(f"{cause} {advice}")


def audit_quotes(games: GameSet, quotes: pd.DataFrame) -> pd.DataFrame:
    """The quotes that pass. Each has the `column` among the games' lines and the `row` that it came from."""
    aside = np.zeros(len(quotes), bool)
    column, row = quotes["column"].to_numpy(), quotes["row"].to_numpy()
    for finding in check_prices(games.facts, quotes, games.sheet.sport):
        text = finding.text + (" They were set aside." if finding.kind != "kept" else "")
        for number in np.unique(column[finding.where]):
            line, own = games.lines[number], finding.where[column[finding.where] == number]
            if not line.sheet.layout.exact:
                if finding.kind == "swapped":
                    _ask_to_swap(line.sheet, line.header, finding.text)
                line.sheet.note(text, np.unique(row[own]))
                aside[own] |= finding.kind != "kept"
    _note_held_back(games, quotes[~aside])
    return quotes[~aside]


def _note_held_back(games: GameSet, quotes: pd.DataFrame) -> None:
    """Name the coming games' prices that the board will not offer, as their book would have no vig."""
    quotes = latest_quotes(quotes[~games.played[quotes["game"]] & (quotes["book"] != UNNAMED_BOOK)])
    slips = quotes.assign(likely=no_vig_slips(quotes)).dropna(subset="likely") if len(quotes) else quotes
    for (book, *_), own in slips.groupby(["book", "column", "game"]):
        mended = own.loc[(own["likely"] - own["odds"]).abs() > 1e-9, "likely"]
        hint = f" Did you mean {' and '.join(map(format_american, mended))}?" if len(mended) else ""
        text = f"{book}'s prices add up to under 100%, so they are held back.{hint}"
        games.lines[own["column"].iloc[0]].sheet.note(text, own["row"].unique())


def _ask_to_swap(sheet: Sheet, header: str, cause: str) -> None:
    """Ask about the pair of moneylines that a column is one of, unless the user chose their roles."""
    headers = next((each for _, each in sheet.prices if header in each.values()), {})
    home, away = headers.get("home_moneyline"), headers.get("away_moneyline")
    if home and away and {home, away}.isdisjoint(sheet.chosen):
        swapped = {home: "away_moneyline", away: "home_moneyline"}
        options = {"swap them": swapped, "leave them out": dict.fromkeys(swapped, "ignore")}
        raise sheet.question(f'in "{home}" and "{away}", {cause}', "columns", options)

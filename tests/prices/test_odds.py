import numpy as np
import pytest

from sportsreg_core import SportsRegError
from sportsreg_core.prices.odds import (
    describe_odds,
    format_american,
    format_favourite,
    format_line,
    parse_chance,
    parse_line,
    parse_odds,
    parse_prices,
)


@pytest.mark.parametrize(
    ("typed", "decimal"),
    [
        (-110, 21 / 11), ("−110", 21 / 11), (" - 110 ", 21 / 11), (np.float64(-110), 21 / 11),
        ("+150", 2.5), (150, 2.5), ("150.0", 2.5), ("+1,200", 13), (100, 2), (-100, 2),
        (1.91, 1.91), ("1,91", 1.91), ("3", 3), (26.0, 26), ("26.0", 26),
        ("10/11", 21 / 11), ("5-2", 3.5), ("5 to 2", 3.5), ("40%", 2.5), ("62,5 %", 1.6),
        ("EVEN", 2), ("Evens", 2), ("evs", 2),
    ],
)  # fmt: skip
def test_odds_in_every_notation(typed, decimal):
    assert parse_odds(typed) == pytest.approx(decimal)


@pytest.mark.parametrize(
    "typed", [-50, "+99", 0, 1, 0.52, "0%", "100%", "0/1", "5/0", "", "soon", np.nan, np.inf, None, "9" * 400]
)
def test_impossible_odds_are_refused(typed):
    with pytest.raises(SportsRegError):
        parse_odds(typed)


@pytest.mark.parametrize("typed", [50, "52", "1,200"])
def test_ambiguous_odds_are_refused(typed):
    with pytest.raises(SportsRegError, match="ambiguous"):
        parse_odds(typed)


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("PK", 0), ("pick'em", 0), ("-3½", -3.5), ("−3 ½", -3.5), ("-3 1/2", -3.5), ("+½", 0.5),
        ("-¾", -0.75), ("–7", -7), ("44,5", 44.5), (-0.25, -0.25), ("-.5", -0.5),
    ],
)  # fmt: skip
def test_lines(typed, line):
    assert parse_line(typed) == line


@pytest.mark.parametrize("typed", ["", "KC", "--3", "31/2", "nan", np.inf])
def test_what_is_not_a_line_is_refused(typed):
    with pytest.raises(SportsRegError, match="not a line"):
        parse_line(typed)


def test_american_odds_read_back_as_typed():
    for american in [*range(-2000, -100), *range(100, 2000)]:
        assert format_american(parse_odds(american)) == f"{american:+d}"


def test_chances_and_rows_of_prices():
    assert [parse_chance(typed) for typed in ("62%", "62", "0.62", "0,5%")] == [0.62, 0.62, 0.62, 0.005]
    assert parse_prices("2.6, 2,4; +330") == [2.6, 2.4, 4.3]
    with pytest.raises(SportsRegError, match="not a chance"):
        parse_chance("100%")


def test_writing():
    assert describe_odds(parse_odds(-110)) == "-110 = 1.909 = 10/11 = 52.4%"
    assert describe_odds(parse_odds(-50000)).split(" = ")[2] == "1/500"
    assert [format_american(odds) for odds in (1.999, 1, np.inf)] == ["+100", "no price", "no price"]
    assert [format_line(line, "KC") for line in (-3, 0.25, -0.0)] == ["KC -3", "KC +0.25", "KC PK"]
    assert [format_favourite(margin, "KC", "DEN") for margin in (3, -3.5)] == ["KC -3", "DEN -3.5"]

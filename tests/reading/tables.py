"""Small made-up files, and ways to compare what is read from them."""

from textwrap import dedent

import numpy as np
import pandas as pd

import sportsreg_core as sr
from sportsreg_core.export import to_csv
from sportsreg_core.games.reading.cleaned import cleaned_table

CLUBS = ["Málaga", "Köln", "NA", "None", "O'Neill's", "São Paulo", "Red Rock", "Pine Valley"]


def file(text, name="games.csv"):
    return name, dedent(text).lstrip("\n").encode()


def read(text, name="games.csv", **choices):
    return sr.read_league(file(text, name), **choices)


def saved(frame, name="games.csv"):
    return name, frame.to_csv(index=False).encode()


def results(league, *more):
    """Each game as a tuple: away, home, away score, home score, then any other columns."""
    games = league.games[["away", "home", "away_score", "home_score", *more]]
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in games.itertuples(index=False)]


def said(league):
    return "\n".join(league.notes)


def season(seed=0, teams=CLUBS, rounds=20, start="2023-10-14", every=7):
    """A made-up season. `line` is a sportsbook's for the home team, and the results follow it."""
    rng = np.random.default_rng(seed)
    pairs = np.concatenate([rng.permutation(teams).reshape(-1, 2) for _ in range(rounds)])
    number = np.repeat(np.arange(rounds), len(teams) // 2)
    line = rng.integers(-24, 25, len(pairs)) / 2
    away = rng.integers(20, 35, len(pairs))
    return pd.DataFrame(
        {
            "date": pd.Timestamp(start) + pd.to_timedelta(number * every, "D"),
            "home": pairs[:, 0],
            "away": pairs[:, 1],
            "home_score": away + np.round(rng.normal(-line, 3)).astype(int).clip(-20),
            "away_score": away,
            "line": line,
        }
    )


def assert_same(league, other):
    assert (league.sport, league.logged_teams) == (other.sport, other.logged_teams)
    assert league.model_kinds == other.model_kinds
    for table in ("games", "team_games", "models", "standings"):
        pd.testing.assert_frame_equal(
            getattr(league, table), getattr(other, table), check_like=True, check_column_type=False, obj=table
        )


def assert_reads_back(league):
    assert_same(league, sr.read_league(("cleaned.csv", to_csv(cleaned_table(league)))))

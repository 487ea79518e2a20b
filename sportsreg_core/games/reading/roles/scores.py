"""Which columns hold the scores, and whose each is; or else a team's wins and losses."""

import re

import numpy as np

from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.roles.guess import Guess
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, RECORD, SCORES, SHAPES
from sportsreg_core.games.reading.vocabulary import SCORE_WORDS, SIDE_WORDS, key, means

TWO_COUNTS, COUNT = re.compile(r"\d{1,3} ?[-–] ?\d{1,3}(?![-\d])"), re.compile(r"\d{1,3}$")


def sides_named(guess: Guess) -> list[str]:
    """The sides that a header may be about. With a site, "home score" means something in a team's row too."""
    named = [side for pair in SHAPES if guess.headers(*pair) for side in pair]
    sited = SHAPES[0] if guess.header("site") and guess.header(guess.shape[1]) else ()
    return list(dict.fromkeys([*guess.shape, *named, *sited]))


def take_scores(guess: Guess) -> None:
    """Give the scores their roles: by the side in their headers, or else by the order of the teams."""
    shape = guess.shape
    sides = list(BY_TEAM) if guess.is_bare else sides_named(guess)
    _set_league_points_aside(guess, sides)
    for side in sides:
        for header in guess.proposed(f"{side}_score"):
            column, short = guess[header], len(key(header)) <= 2
            # "GA" is goals against in a team's row, and only elsewhere the away side's goals.
            fits = side in shape and (not column.sample or column.is_numeric(values.score)) if short else True
            if fits and not column.mostly(TWO_COUNTS.match):
                guess.take(f"{side}_score", [header])

    order = shape if shape == BY_TEAM else guess.teams_in_order.values()

    def take_in_order(headers: list[str]) -> None:
        for side, header in zip(order, headers, strict=False):
            guess.take(f"{side}_score", [header])

    take_in_order(guess.proposed("first_score", "second_score"))
    if guess.is_bare and not guess.header("opponent_score"):
        return  # points are one more of the team's figures
    for word in SCORE_WORDS:
        headers = [header for header in guess.called([word]) if not guess[header].mostly(TWO_COUNTS.match)]
        if len(headers) == 2 or (shape == BY_TEAM and word != "g"):
            take_in_order(headers)
    for side in shape if guess.header(shape[1]) else ():
        guess.take(f"{side}_score", guess.numeric(guess.called(SIDE_WORDS[side][:2])))
    # PF alone is personal fouls, and PA alone is plate appearances.
    if shape == BY_TEAM and len(pair := guess.called(["pf", "pa"])) == 2 and not guess.header("team_score"):
        take_in_order(pair)
    unnamed = [header for header in guess.free if means("unnamed", header) and header != "Column 1"]
    pair = [header for header in unnamed if guess[header].mostly(COUNT.match)]
    if len(pair) == 2 and shape != BY_TEAM and not guess.headers(*SCORES):
        take_in_order(pair)
        guess.note(f'"{pair[0]}" and "{pair[1]}" were taken for the scores, in the order of the teams.')


def _set_league_points_aside(guess: Guess, sides: list[str]) -> None:
    """Beside goals, runs or a score, points are the table's; except where a goal is worth six of them."""
    proposed = guess.proposed(*(f"{side}_score" for side in (*sides, "first"))) + guess.called(SCORE_WORDS)
    proposed = [header for header in dict.fromkeys(proposed) if guess[header].is_numeric(values.score)]
    points = [header for header in proposed if re.search("points|pts|punt", key(header))]
    goals = [header for header in proposed if means("goals", header)]
    if points and goals and not guess.is_bare:
        scored, kicked = (np.nanmean(guess[each[0]].map(values.score)) for each in (points, goals))
        aside = goals if scored >= 6 * kicked > 18 else points
        guess.unused.update(dict.fromkeys(aside, "other columns have the score"))


def take_record(guess: Guess) -> None:
    """Wins and losses make standings if they come once a team and season, and not after every game."""
    if (team := guess.header("team")) and guess.shape == BY_TEAM and not guess.headers("opponent", "player"):
        found = {role: guess.numeric(guess.proposed(role)) for role in RECORD}
        by_game = [header for header in guess.headers("date", "week", "game_number") if key(header) != "g"]
        if found["wins"] and found["losses"] and (not by_game or len(guess[team].texts) == len(guess.rows)):
            for role, headers in found.items():
                guess.take(role, headers)

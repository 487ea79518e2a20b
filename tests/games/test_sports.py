from datetime import date

import pandas as pd
import pytest

from sportsreg_core.games import sport_facts
from sportsreg_core.games.assemble import assemble_league


def test_an_upload_with_low_scores_and_common_draws_is_counted_in_goals_and_rounds(shared):
    league = shared.uploaded("E0_2425.csv")
    sport = league.rules
    assert (sport.score_name, sport.period, sport.win_points, sport.draw_points) == ("goal", "round", 3, 1)
    rounds = league.games.groupby("week").size()
    assert rounds.index.tolist() == list(range(1, 39)) and rounds.between(7, 12).all()


def test_other_leagues_keep_points_and_weeks(simulated):
    sport = simulated.rules
    assert (sport.score_name, sport.period, sport.win_points) == ("point", "week", None)


@pytest.mark.parametrize(
    ("name", "day", "season"),
    [
        ("NBA", date(2026, 12, 31), "2026-27"),
        ("NBA", date(2020, 10, 1), "2019-20"),
        ("EPL", date(2000, 5, 8), "1999-00"),
        ("MLB", date(2026, 2, 1), "2026"),
        ("NCAAF", date(2026, 1, 19), "2025"),
    ],
)
def test_the_season_of_a_day(name, day, season):
    sport = sport_facts(name)
    assert sport.season_name(sport.season_on(day)) == season


def test_repeat_meetings_are_numbered_around_a_given_id():
    games = pd.DataFrame({"season": 2024, "home": "B", "away": "A", "id": [None, "2024_A_B_2", None, None]})
    ids = assemble_league("Pair", games).games.index
    assert ids.tolist() == ["2024_A_B", "2024_A_B_2", "2024_A_B_3", "2024_A_B_4"]

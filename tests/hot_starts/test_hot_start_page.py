import re

import pytest

import sportsreg_core as sr
from sportsreg_core.season.luck import lucky_metrics
from tests.pages import charts, open_page, words


def test_the_nba_file_opens_on_the_textbook_slope(shared):
    app = open_page("hot_start", shared.uploaded("nba_home_results.csv"))
    assert "Share that carried on 77%" in words(app)
    assert "the hottest fifth went from" in words(app) and "82%. The textbook's is the same" in words(app)
    assert "After 10 games, teams kept 59%" in words(app.slider(key="after").set_value(10).run())


def test_the_calculator_from_its_link():
    said = words(open_page("hot_start", hot_start_view="Calculator", record="8-2", win_total="12"))
    assert "really about a .636 team. Expect about 12.5 wins in all." in said
    assert "Chance of 12 or more 75%" in said


def test_another_league_brings_its_own_season():
    app = open_page("hot_start", hot_start_view="Calculator")
    assert "a .625 team. Expect about 53.0 wins" in words(
        app.selectbox(key="record_league").select("NBA").run()
    )


def test_a_bad_record_gets_a_message_and_keeps_its_box():
    app = open_page("hot_start", hot_start_view="Calculator", record="eight")
    assert "such as 8-2" in app.error[0].value
    assert app.text_input(key="record").value == "eight"


def test_a_team_log_opens_on_its_projection(shared):
    said = words(
        open_page("hot_start", shared.uploaded("pfr_team_games_falcons_2019.csv"), projected_after="8")
    )
    assert "At 1-7, ATL looks like a .350 team" in said
    assert "NFL constant" in said


def test_a_season_in_progress_opens_on_a_luck_table_with_the_team_pages_figures():
    league = sr.simulate_league(seasons=2, teams=8)
    app = open_page("hot_start", league, luck_title="<b>Mine</b>")
    table, chart, row = sr.luck_table(league), charts(app)[0], app.dataframe[0].value.iloc[0]
    assert f"after 12 games, {table.index[0]} ({table['record'].iloc[0]}) have" in words(app)
    assert "Mine" in chart["layout"]["meta"] and r"**\<b\>Mine\</b\>**" in [
        each.value for each in app.markdown
    ]
    assert chart["data"][0]["x"] == table["luck"].round(2).tolist()
    assert (
        app.segmented_control("hot_start_view").set_value("Start and rest").run().slider("after").value == 12
    )
    said = words(open_page("team", league, team=row["Team"]))
    assert f"{row['True level']:.3f}".lstrip("0") in said and f"{row['Final wins']:.1f}" in said


def test_a_past_weeks_luck_is_credited_to_the_games_known_then():
    league = sr.simulate_league(seasons=1, teams=8)
    app = open_page("hot_start", league.without(league.games.index[:1]), season_week="7")
    assert "after about 6 games" in words(app)
    assert "23 games played" in words(app) and "23 games played" in charts(app)[0]["layout"]["meta"]


def test_the_scoreboards_link_lands_on_the_split():
    assert "teams kept" in words(open_page("hot_start", hot_start_view="Scoreboard"))


def test_hockey_standings_keep_their_overtime_losses():
    standings = b"team,W,L,OTL\nBoston Bruins,10,5,2\nBuffalo Sabres,5,9,3\nOttawa Senators,9,6,2\n"
    app = open_page("hot_start", sr.read_league(("nhl_2025.csv", standings)))
    assert "At 10-5-2, BOS looks like a team worth" in words(app)
    assert app.dataframe[0].value["Overtime losses"].tolist() == [2, 2, 3]


def test_a_seasons_length_does_not_carry_over_to_another_league():
    app = open_page("hot_start", hot_start_view="Calculator")
    app.number_input("record_season").set_value(16).run()
    assert app.selectbox("record_league").select("NBA").run().number_input("record_season").value == 82


def test_the_lesson_draws_again_and_its_link_holds_the_draw():
    app = open_page("hot_start", hot_start_view="Lesson", lesson_talent="0")
    first = charts(app)
    assert "true level is 50%" in words(app) and "regression to the mean" in words(app)
    best, added = app.dataframe[0].value.iloc[0], float(re.search(r"adding (\S+) games", words(app))[1])
    assert best["Our estimate"] == pytest.approx(100 * (best["Wins"] + added / 2) / (10 + added))
    assert "Afterwards" in [trace["name"] for trace in first[0]["data"]]
    next(button for button in app.button if button.label == "Draw again").click().run()
    assert first != charts(app) == charts(open_page("hot_start", **app.query_params))


def test_soccer_and_hockey_are_in_league_points(shared):
    rows = (
        open_page("hot_start", shared.uploaded("E0_2425.csv"), hot_start_view="Projections")
        .dataframe[0]
        .value
    )
    assert rows.set_index("Team").loc["Liverpool", ["Record", "Points"]].tolist() == ["25-9-4", 84]
    said = words(open_page("hot_start", hot_start_view="Calculator", record="8-2-1", record_league="NHL"))
    assert "At 8-2-1 (17 points)" in said


def test_the_lucky_stats_are_the_librarys_on_both_pages():
    league = sr.simulate_league(seasons=2, teams=8)
    table, metric = sr.luck_table(league), lucky_metrics(league)[0]
    team = table.index[0]
    expected = [team, metric.label, table[metric.name][team], table[f"{metric.name}_talent"][team]]
    assert open_page("hot_start", league).dataframe[1].value.iloc[0, :4].tolist() == expected
    on_team = open_page("team", league, team=team, team_luck="true").dataframe[0].value
    assert on_team.iloc[0, :4].tolist() == expected

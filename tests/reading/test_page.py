"""The "Your data" page, without a browser and with one."""

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import sportsreg_core as sr
from sportsreg_core.games.reading import pipeline
from sportsreg_core.games.reading.tables.files import read_grids
from sportsreg_core.workspace import SavedLeagues, SavedQuotes, open_home
from sportsreg_ui import sources, workspace
from tests import live
from tests.pages import assert_sound, open_page, run_with_sidebar, words
from tests.reading.tables import file, round_robin, saved, scores, season

HEAD = "date,home,away,home_score,away_score"
LOG = """
    ,,,,Score,Score,Offense,Offense,Defense,Defense
    Week,Date,,Opp,Tm,Opp,TotYd,Hurries,TotYd,Hurries
    1,September 8,@,Minnesota Vikings,10,20,301,3,280,5
    2,September 15,,Philadelphia Eagles,21,17,355,4,290,2
    3,,,Bye Week,,,,,,
    4,September 29,,Tennessee Titans,30,13,410,1,265,6
    5,October 6,@,Houston Texans,14,35,270,7,450,1
    6,October 13,@,Arizona Cardinals,27,24,380,2,340,3
"""


CLUBS = f"""
    {HEAD}
    2024-09-14,Otters,Herons,3,1
    2024-09-14,Voles,Newts,0,2
    2024-09-21,Herons,Voles,2,2
    2024-09-21,Newts,Otters,1,4
"""
NEXT_WEEK = f"{HEAD}\n2024-09-28,Otters,Voles,1,0\n2024-09-28,Herons,Newts,5,2"


def again(app):
    assert not app.exception, app.exception[0].stack_trace
    assert_sound(run_with_sidebar(app))
    return app


def drop(app, *files):
    app.main.file_uploader[0].set_value([(name, data, "text/csv") for name, data in files]).run()
    return again(app)


def upload(*files, **url):
    return drop(open_page("your_data", **url), *files)


def control(app, kind, label):
    return next(each for each in getattr(app.main, kind) if each.label == label)


def change(app, kind, label, value):
    again(control(app, kind, label).set_value(value).run())


def press(app, label):
    again(control(app, "button", label).click().run())


def stored():
    return SavedLeagues(open_home()[0]).all()


def use(app):
    """Save, and return the league as the other pages read it from the workspace."""
    press(app, "Save and use")
    assert "Saved, and in use" in words(app)
    return app.session_state["saved_league"][1]


def lines(column, first, name="lines.csv"):
    text = f"season,week,home,away,{column}\n2025,14,DET,DAL,DET -{first}\n2025,14,ATL,SEA,SEA -7"
    return file(text, name)


@pytest.fixture
def on_nfl(nfl, monkeypatch):
    """The page on Current NFL, cut to one season."""
    load, league = sources.load, nfl.seasons(2025)
    monkeypatch.setattr(
        sources, "load", lambda source: league if source == sources.DOWNLOAD else load(source)
    )
    monkeypatch.setattr(sources, "available", lambda: [sources.SAMPLE, sources.DOWNLOAD, *sources.saved()])
    return open_page("your_data", data=sources.DOWNLOAD)


def test_a_log_shows_what_was_assumed_and_each_can_be_changed():
    app = upload(file(LOG, "falcons_2019.csv"))
    assert "Found 5 NFL games for Atlanta Falcons in 2019." in words(app) and not stored()
    assert "Left out: 1 row" in words(app) and "row 5: a row that is not a game" in words(app)
    change(app, "text_input", "Whose log is this?", "Saints")
    change(app, "number_input", "Season", 2013)
    change(app, "selectbox", "Change column", "Score Tm")
    change(app, "selectbox", "Take it for", "opponent_score")
    league = use(app)
    assert (league.logged_teams, league.season_labels) == ({"NO"}, [2013])
    assert list(league.regular_season["points_for"]) == [20, 17, 13, 35, 24]


def test_questions_are_asked_with_controls_and_the_sign_is_read_back():
    app = upload(file(f"{HEAD},line\n03/09/2024,GB,NO,42,34,-5"))
    assert "more than one date" in words(app) and "date_order" not in words(app)
    assert control(app, "selectbox", "Which league").value == "NFL", (
        "even before the first question is answered"
    )
    change(app, "radio", "Which is right?", "3 September 2024")
    change(app, "radio", "Which is right?", "Green Bay Packers favoured by 5 over New Orleans Saints")
    assert '"line" is -5 in row 2: Green Bay Packers favoured by 5' in words(app)
    press(app, "Reverse")
    game = use(app).games.iloc[0]
    assert (game["market_margin"], game["date"].month) == (-5, 9)


def test_files_are_read_again_only_for_a_correction(monkeypatch):
    use(app := upload(file(CLUBS)))
    drop(app, file(CLUBS.replace("1,4", "1,5")))
    opened = []
    monkeypatch.setattr(pipeline, "read_grids", lambda *file: opened.append(file) or read_grids(*file))
    control(app, "selectbox", "Change column").set_value("home_score").run()
    assert not opened and control(app, "selectbox", "Take it for").value == "home_score"
    control(app, "text_input", "Rows to leave out").set_value("2").run()
    assert opened and "Found 3 games" in words(app)
    draft = app.session_state["draft"]
    press(app, "Discard changes")
    assert app.session_state["draft"] is draft and not draft.changed and "It has 4 games" in words(app)


def test_a_bad_file_or_answer_loses_nothing_and_names_stay_text():
    app = upload(file(CLUBS))
    use(app)
    before = stored()
    drop(app, file(f"{HEAD}\n2024-10-05,Otters,Newts,![x](y),2", "*bad*.csv"))
    assert r"!\[x\](y)" in app.warning[0].value and '*bad*.csv, row 2, column "home_score"' in words(app)
    again(app.button("remove *bad*.csv").click().run())
    change(app, "selectbox", "Change column", "home")
    change(app, "selectbox", "Take it for", "ignore")
    press(app, "Forget corrections")
    assert "Found 4 games for 4 teams" in words(app) and stored() == before


def test_a_second_sheet_of_lines_joins_the_first_on_current_nfl(on_nfl, nfl):
    use(drop(on_nfl, lines("my line", 3)))
    league = use(drop(on_nfl, lines("predicted margin", 5, "bob.csv")))
    assert sorted(league.models.loc["2025_DAL_DET"]) == [3, 5] and len(league.games) == len(
        nfl.seasons(2025).games
    )
    assert [(each.base, list(each.files)) for each in stored()] == [
        (sources.DOWNLOAD, ["lines.csv", "bob.csv"])
    ]


def test_a_saved_reply_of_the_odds_service_joins_current_nfl_and_says_what_it_held(on_nfl, shared):
    drop(on_nfl, ("odds.json", (shared.SHARED / "odds" / "nfl_2025-12-04T1452Z.json").read_bytes()))
    assert "prices from 11 books" in words(on_nfl)
    press(on_nfl, "Save and use")
    assert stored()[0].base == sources.DOWNLOAD


def test_a_corrected_file_replaces_the_old_lines(on_nfl):
    use(drop(on_nfl, lines("my line", 3)))
    assert control(drop(on_nfl, lines("my line", 4.5)), "radio", "A saved file has this name").value is True
    assert "0 added, 1 changed, 0 lost" in on_nfl.expander[0].label
    assert list(use(on_nfl).models.loc["2025_DAL_DET"]) == [4.5]


def test_a_corrected_file_does_not_repeat_the_old_error_or_answer():
    app = upload(file(CLUBS.replace("0,2", "0,")))
    assert "Left out: 1 row" in words(app)
    change(app, "text_input", "Rows to leave out", "3")
    assert scores(use(drop(app, file(CLUBS)))) == "3-1 0-2 2-2 1-4"


def test_a_files_next_version_finds_its_league_after_a_restart():
    use(upload(file(CLUBS)))
    app = upload(file(CLUBS.replace("1,4", "1,5")), data=sources.SAMPLE)
    assert control(app, "radio", "The new files are").value == "Saved: games"


def test_a_new_visit_lists_the_files_and_can_remove_one():
    use(upload(file(CLUBS), file(NEXT_WEEK, "next.csv")))
    app = open_page("your_data", data=sources.saved_source(stored()[0].name))
    again(app.button("remove games.csv").click().run())
    assert control(app, "button", "Save and use").disabled
    change(app, "checkbox", "Yes, drop 4 results", True)
    assert scores(use(app)) == "1-0 5-2"
    press(app, "Undo the last save")
    assert "It has 6 games" in words(app)


def test_an_amateur_league_stays_apart_from_current_nfl_and_takes_next_weeks_file(on_nfl):
    use(drop(on_nfl, lines("my line", 3)))
    assert control(drop(on_nfl, file(CLUBS)), "radio", "The new files are").value == "own"
    control(on_nfl, "text_input", "Name").set_value("River league").run()
    assert len(use(on_nfl).games) == 4
    league = use(drop(on_nfl, file(NEXT_WEEK)))
    assert (league.name, len(league.games), len(stored())) == ("River league", 6, 2)


def test_taking_a_file_for_the_nfl_is_said_and_undone_and_a_second_file_keeps_that():
    app = upload(file(f"{HEAD}\n2024-11-03,Packers,Lions,14,24"))
    assert control(app, "selectbox", "Which league").value == "NFL"
    change(app, "selectbox", "Which league", "other")
    league = use(drop(app, file(f"{HEAD}\n2024-11-17,Bears,Packers,19,20", "more.csv")))
    assert (league.sport, set(league.games["home"])) == (None, {"Packers", "Bears"})


def test_a_name_that_is_left_can_be_paired_and_a_row_left_out():
    app = upload(file(CLUBS))
    use(app)
    mine = """
        date,home,away,my margin
        2024-09-14,Otters,Herons,1
        2024-09-21,Herons,Voles,2
        2024-09-21,Efts,Kits,3
    """
    drop(app, file(mine, "mine.csv"))
    assert '"Efts" is none of the known teams' in words(app)
    change(app, "selectbox", "“Efts” is", "Newts")
    change(app, "text_input", "Rows to leave out", "2")
    assert use(app).models["my margin"].dropna().tolist() == [2, 3]


@pytest.mark.sweep
def test_full_club_names_join_all_380_premier_league_games(shared):
    app = upload(("E0.csv", (shared.UPLOADS / "E0_2425.csv").read_bytes()))
    games = use(app).games
    full = {
        "Man City": "Manchester City",
        "Man United": "Manchester United",
        "Wolves": "Wolverhampton Wanderers",
    }
    mine = games[["date", "home", "away"]].replace(full).assign(my_margin=games["market_margin"] + 0.1)
    mine[["home", "away"]] += " FC"
    assert use(drop(app, saved(mine, "mine.csv"))).models["my_margin"].count() == 380


def test_a_league_is_renamed_and_is_deleted_only_when_that_is_confirmed():
    app = upload(file(CLUBS))
    use(app)
    control(app, "text_input", "New name").set_value("River league")
    press(app, "Rename it")
    assert app.session_state[sources.KEY] == "Saved: River league" and "This cannot be undone" in words(app)
    press(app, "Delete for good")
    assert (app.session_state[sources.KEY], stored()) == (sources.SAMPLE, [])


def test_seasons_and_grounds_are_choices_that_are_saved():
    games = round_robin()
    games.loc[15:, "Date"] += pd.Timedelta(weeks=20)
    app = upload(
        saved(games.rename(columns={"Home": "Team 1", "Away": "Team 2", "HG": "Score 1", "AG": "Score 2"}))
    )
    change(app, "multiselect", "A new season starts on", ["2026-02-28"])
    change(app, "selectbox", "At home is", "second")
    league = use(app)
    assert (league.season_labels, list(league.games["away"])) == ([2025, 2026], list(games["Home"]))


def test_pasted_prices_are_shown_and_mended_before_they_are_saved(nfl, monkeypatch):
    def script():
        import streamlit as st

        from sportsreg_ui.betting import price_sheets

        price_sheets.paste(st.session_state["league"])

    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T15:00")
    app, store = AppTest.from_function(script, default_timeout=60), SavedQuotes(open_home()[0])
    app.session_state["league"] = league = nfl.seasons(2025)
    app.run().text_area[0].set_value("DK: Cowbys +3 -108, Lions -3 -112\nFD: DAL +3 -105, DET -3 +115").run()
    assert "Read 3 prices" in words(app) and store.version(league) is None
    assert "+115 (held back)" in list(app.dataframe[0].value["Odds"]) and "Did you mean -115?" in words(app)
    control(app, "selectbox", "“Cowbys” is").set_value("DAL").run()
    control(app, "button", "Save these prices").click().run()
    assert len(store.onto(league).quotes.query("book == 'DraftKings'")) == 2 and not app.text_area[0].value


def test_the_end_of_the_regular_season_can_be_moved():
    app = upload(saved(season()))
    change(app, "date_input", "Last day of the regular season", season()["date"].iloc[-5].date())
    assert use(app).games["playoff"].sum() == 4


@pytest.mark.parametrize(
    "team", [{}, {"team": ["Otters", "Otters", "Voles"] * 4}, {"team": ["Otters", "Newts", "Voles"] * 4}]
)
def test_a_file_with_a_player_column_is_saved_as_players(team):
    rows = {"player": ["Ann", "Bea", "Cy"] * 4, **team, "week": sorted([1, 2, 3, 4] * 3), "shots": range(12)}
    app = upload(saved(pd.DataFrame(rows).assign(season=2024)))
    assert "3 players" in words(app) and use(app).player_games["shots"].sum() == 66


def test_a_logs_best_player_does_not_make_it_a_file_of_players():
    rows = "".join(
        f"Otters,{week},{name}s,2,1,{name}\n" for week, name in enumerate(["Ann", "Bea", "Cy", "Di"], 1)
    )
    league = sr.read_league(file(f"team,week,opponent,points,opponent points,player\n{rows}"))
    assert (len(league.played), len(league.player_games)) == (4, 0)


def test_hosted_the_page_says_that_leagues_are_in_memory(monkeypatch):
    assert "in memory only" not in words(open_page("your_data"))
    monkeypatch.setattr(workspace, "hosted", lambda: True)
    app = upload(file(CLUBS))
    press(app, "Save and use")
    assert "in memory only" in words(app) and "Keep your work" in words(app) and not stored()


def test_a_link_to_an_upload_says_that_it_does_not_carry_the_files():
    assert "does not carry the files" in words(open_page("half_life", data="Your data"))


@pytest.mark.sweep
def test_in_a_browser_a_corrected_log_is_still_there_after_a_restart(visitor, tmp_path):
    def pick(label, option):
        visitor.get_by_role("combobox", name=label, exact=True).click()
        visitor.keyboard.press("ControlOrMeta+a")
        visitor.keyboard.type(option)
        visitor.get_by_role("option", name=option, exact=True).click()
        live.settle(visitor)

    name, data = file(LOG, "falcons_2019.csv")
    with live.app_server(tmp_path) as app:
        live.visit(visitor, f"{app.url}/your_data")
        visitor.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": data}
        )
        visitor.get_by_text("5 NFL games for Atlanta Falcons").wait_for()
        live.settle(visitor)
        pick("Change column", "Score Tm")
        pick("Take it for", "Opponent's score")
        visitor.get_by_role("button", name="Save and use").click()
        visitor.get_by_text("Saved, and in use").wait_for()
    with live.app_server(tmp_path) as app:
        live.visit(visitor, f"{app.url}/your_data")
        pick("League", "Saved: falcons_2019")
        visitor.get_by_text("Cleaned table", exact=True).click()
        with visitor.expect_download() as download:
            visitor.get_by_role("button", name="Download the cleaned table").click()
    assert list(sr.read_league(download.value.path()).regular_season["points_for"]) == [20, 17, 13, 35, 24]


def test_lines_that_only_results_could_sign_are_offered_the_download():
    app = upload(("lines.csv", b"season,week,away,home,my_line\n2024,1,BAL,KC,-3\n2024,1,GB,PHI,2.5\n"))
    assert app.warning and "These files have no results" in words(app)
    assert control(app, "button", "Get current NFL data")

"""Regression to the mean, in a made-up league where the truth is known."""

import streamlit as st

from sportsreg_core.games import League
from sportsreg_core.hot_starts.lesson import LEADERS, TEAMS, draw_lesson
from sportsreg_ui import controls, frame, report
from sportsreg_ui.charts import hot_starts as charts

_DRAW, _MOST_DRAWS = "lesson_draw", 9999
_HEADERS = ["Team", "Wins", "Losses", "Share won", "Our estimate", "True level", "Won afterwards"]


@report.view
def show(page: report.Report, _: League) -> None:
    label = "From pure coin flips to pure talent"
    about = "At 0% every game is a coin flip. At 100% the better team always wins."
    talent = controls.slider(label, "lesson_talent", 0, 100, 30, step=5, format="%d%%", help=about)
    about = "The longer a record, the more of it is talent."
    games = controls.slider("Games played", "lesson_games", 2, 82, 10, help=about)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "The same number always gives the same league, so a class can share one."
        draw = controls.amount("League number", _DRAW, 1, _MOST_DRAWS, 3, help=about)
        st.button("Draw again", on_click=_draw_again, icon=":material/casino:")
    teams, leaders, misses, added = draw_lesson(talent / 100, games, draw)
    luck = "in how games fell and in whom they met" if talent < 100 else "here only in whom they met"
    frame.note(
        "A team's true level is the share that it would win if it played all the others for ever. The "
        f"best records belong to teams that are good, lucky ({luck}) or both. Luck does not carry on, so "
        "they fall back towards the middle, and the worst rise."
    )
    frame.note(
        f"Our estimate sees only the records, and shrinks each towards 50% by adding {added:g} games, "
        f"half of them won: (wins + {added / 2:g}) / ({games} + {added:g})."
    )
    page.answer(
        f"In this simulated league the {LEADERS} top teams won {leaders['record']:.0%} of their "
        f"games, but their true level is {leaders['true_level']:.0%}. Of their next {games} they won "
        f"{leaders['afterwards']:.0%}. A fall towards average is called regression to the mean.",
        frame.Stat("A record misses the true level by", f"{misses['record']:.1%}", "on average"),
        frame.Stat("Our estimate misses it by", f"{misses['estimate']:.1%}", "on average"),
    )
    source = f"Simulated league {draw}: {TEAMS} teams, {talent}% talent"
    page.chart(charts.lesson(teams), source, "Regression to the mean: records beside true levels")
    page.table(teams.reset_index().set_axis(_HEADERS, axis=1), "simulated lesson", "percent")


def _draw_again() -> None:
    st.session_state[_DRAW] = st.session_state[_DRAW] % _MOST_DRAWS + 1

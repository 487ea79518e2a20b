"""The form for a league's own rules and its points deductions, which are saved with it."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from sportsreg_core.season.formats import SeasonFormat
from sportsreg_core.season.own_rules import OWN_RULES, OWN_TIEBREAKS
from sportsreg_ui import frame, wording
from sportsreg_ui.text import plain
from sportsreg_ui.views.season.choice import SeasonChoice, saved_rules

_KNOCKOUTS = {
    "None": [],
    "One game, at the higher seed": ["H"],
    "One game, with a neutral final": ["H", "N"],
    "One game, at a neutral ground": ["N"],
    "Best of three": ["HAH"],
    "Best of five": ["HHAAH"],
    "Best of seven": ["HHAAHAH"],
}
_NUMBERS = {
    "win_points": ("Points for a win", "With 1, and 0.5 for a draw, the table goes by win%."),
    "draw_points": ("Points for a draw", "What each side gets for a level game."),
    "through": ("Teams that go through", "From the top of the table, or of each division."),
    "relegated": ("Teams that go down", "From the bottom of the table, or of each division."),
    "season_games": ("Games in the season", "For each team, if the games to come are not all listed."),
}


def edit_rules(choice: SeasonChoice) -> None:
    """Draw, once it is opened, whatever of the rules the user may set."""
    now = choice.schedule().rules
    if now.on_file and now.points.unit == "wins":
        return
    label = "Points deductions" if now.on_file else "League rules"
    if not (box := frame.unfolded(label, "season_rules")):
        return
    saved, teams = saved_rules(choice.league), sorted(choice.schedule().teams.index)
    # Each league and season has fields of its own, so that nothing typed for one shows in another.
    key, before = f"rule {saved.key} {choice.season}", saved.get(choice.season)
    with box:
        rules = {} if now.on_file else _own_rules(now, teams, before, key)
        rules["deductions"] = _deductions(teams, before.get("deductions", {}), key)
        if st.button("Save", key="save_rules", type="primary", help="They are kept with this league."):
            with frame.explained():
                saved.save(choice.season, rules)
                st.toast("Saved with this league.")
                st.rerun()


def _own_rules(now: SeasonFormat, teams: list[str], before: dict[str, Any], key: str) -> dict[str, Any]:
    usual = asdict(now) | {"win_points": now.points.win, "draw_points": now.points.tie}
    rules: dict[str, Any] = {name: before.get(name, usual[name]) for name in OWN_RULES}
    row = st.container(horizontal=True)
    for name, (label, about) in _NUMBERS.items():
        field = partial(row.number_input, label, key=f"{key} {name}", help=about, width=170)
        value = rules[name]
        rules[name] = field(0.0, 100.0, float(value), 1.0, "%g") if "points" in name else field(0, 999, value)

    about = "They apply in the order in which you add them. Teams that are still level draw lots."
    names = {step: step.replace("goals", f"{wording.scores()} scored") for step in OWN_TIEBREAKS}
    steps = [step for step in rules["tiebreaks"] if step in names]
    steps = st.multiselect("Tie-breaks", names, steps, names.__getitem__, f"{key} tiebreaks", about)
    about = "For the teams that go through. The top seed meets the last, and any byes go to the top seeds."
    same = [at for at, rounds in enumerate(_KNOCKOUTS.values()) if rounds == rules["rounds"]]
    knockout = st.selectbox("Knockout", _KNOCKOUTS, max(same, default=0), key=f"{key} rounds", help=about)

    about, members = "Type each one's name. Each has a table of its own.", rules["divisions"]
    divisions = st.multiselect(
        "Divisions", members, list(members), key=f"{key} divisions", help=about, accept_new_options=True
    )
    rules["divisions"] = {}
    for name in divisions:
        label, own = plain(f"Teams in {name}"), [team for team in members.get(name, []) if team in teams]
        rules["divisions"][name] = st.multiselect(label, teams, own, key=f"{key} in {name}", help=about)
    return rules | {"tiebreaks": steps, "rounds": _KNOCKOUTS[knockout]}


def _deductions(teams: list[str], before: dict[str, int], key: str) -> dict[str, int]:
    about = "For this season alone. Your figure replaces any that we hold."
    docked, lost = [team for team in before if team in teams], {}
    for team in st.multiselect("Teams with points deducted", teams, docked, key=f"{key} docked", help=about):
        label = plain(f"Points from {team}")
        lost[team] = st.number_input(label, 0, 100, before.get(team, 0), key=f"{key} from {team}", help=about)
    return lost

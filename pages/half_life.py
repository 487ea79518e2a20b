import streamlit as st

from sportsreg_ui import controls, frame
from sportsreg_ui.views.half_life import form, path, ranking, subject, team

VIEWS = {
    "Ranking": ranking.show,
    "Reversion path": path.show,
    "Team season": team.show,
    "Hot and cold": form.of_teams,
}
PLAYER_VIEWS = {
    "Ranking": ranking.show,
    "Due to regress": form.of_players,
    "Player season": team.show,
    "Reversion path": path.show,
}
MOVED = {"Fades": "Hot and cold"}
QUESTION = "Which stats are talent, which are luck, and how long does a streak last?"
METHOD = r"""
Each game is part talent and part luck:

$$
\text{value} = \text{league mean} + \text{home edge} + \text{talent} + \text{opponent}
+ \text{noise} / \sqrt{\text{attempts}}
$$

Talent keeps a share $\phi$ of itself from game to game, and a smaller share across the off-season. A Kalman
filter follows every team, and the parameters are those under which the games are most likely. Three
different numbers come out:

- **Games to stabilise** is noise variance / talent variance: the sample at which an average is half talent.
- **Talent half-life** is $\ln 2 / \theta$, with $\theta = -\ln\phi$: how long a real edge lasts. Games pin
  it down loosely, so it often has no upper end.
- **Share that is real** is what is left of a streak in the very next game. The reversion path drops to that
  share at once, then fades at the talent half-life.

**The textbook** regresses a rolling mean on its last value, $x_{t+1} = a + b\,x_t$, and reports
$\ln 2 / (1 - b)$. Neighbouring windows share most of their games, so this mostly measures the window: it
gives nearly the same half-life when each season's games are shuffled among the teams.

**Hot and cold** measures a streak from the team's true level, in standard deviations of its luck. The
textbook uses $z = (\text{streak} - \text{league mean}) / (\text{SD of games} / \sqrt{w})$. Pure luck falls
back most of the time, so only bets against the spread can show an edge.

A streak is not faded if it comes with a new quarterback, or with **a shift**: a run of surprises that almost
no steady team has. **A player** takes the place of a team, and the position that of the league.
"""

with frame.page("Half-life explorer", QUESTION, METHOD) as league:
    if st.query_params.get("half_life_view") == "Fades":
        st.query_params[form.AGAINST] = form.TEXTBOOK
        controls.obey_link()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        subjects = subject.pick(league)
        # A team's own log has no league to rank, so it opens on that team.
        first = {"Team season": team.show} if league.logged_teams else {}
        views = PLAYER_VIEWS if subjects and subjects.position else first | VIEWS
        name = subjects and frame.pick_view("half_life_view", list(views), moved=MOVED)
    if subjects and name:
        frame.view(views[name], subjects)
    else:
        subject.offer_players()

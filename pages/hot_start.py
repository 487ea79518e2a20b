from sportsreg_core.hot_starts import FEWEST_GAMES, can_rate
from sportsreg_ui import frame
from sportsreg_ui.views.hot_start import lesson, luck, records, shared, splits

VIEWS = {"Start and rest": splits.show, "Calculator": records.calculator, "Lesson": lesson.show}
METHOD = r"""
A start is talent plus luck, and only the talent carries on: that is regression to the mean.

**Luck table.** A team deserves to win $\Phi(\text{its average margin} / s)$ of its games, with the scale $s$
that best fits the season's teams. Luck is what it has beyond that. Its true level and final total are the
Team page's. Playoffs are left out, and a tie is half a win, or in soccer and hockey its league points.

**Start and rest** is the textbook's regression of the rest of the season on the first $n$ games. Its slope
can be rebuilt from variance:

$$
\text{luck} = \overline{p(1-p)}/n \qquad \text{share} = 1 - \text{luck} / \text{variance}
$$

This understates the luck in a short start, so our estimate measures luck over each team's whole season.

**Calculator** and **Lesson** use the same idea as a prior: add $k = n(1-\text{share})/\text{share}$ games
of .500.

$$
\text{true level} = \frac{\text{wins} + k/2}{\text{games} + k}
$$
"""

with frame.page("Hot-start shrinkage", "How much of a hot or cold start is real?", METHOD) as league:
    if can_rate(league) and len(league.played) >= FEWEST_GAMES and not league.logged_teams:
        by_team, show = "Luck table", luck.show
        opening = by_team if shared.games_so_far(league) else "Start and rest"
    else:
        by_team, show = "Projections", records.projections
        opening = by_team if len(league.played) or len(league.standings) else "Calculator"
    views = {by_team: show, **VIEWS}
    moved = {"Luck table": by_team, "Projections": by_team, "Scoreboard": "Start and rest"}
    frame.view(views[frame.pick_view("hot_start_view", list(views), opening, moved)], league)

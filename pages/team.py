from sportsreg_ui import frame
from sportsreg_ui.views import team

METHOD = r"""
**True level** comes from the power rating, so margins, opponents and last season count, and not just wins:

$$
\text{win rate against an average team} = \Phi(\text{rating} / \text{SD of one game})
$$

A record flatters a team when it lies above the 80% interval of that level.

**Luck** is the gap between its results and those usual for its scoring margin, as in the luck table. The
**forecast** and each game's chance are from the Season page's runs, and a next game's is its matchup's.
"""

with frame.page("Team", "Is this team for real?", METHOD) as league:
    frame.view(team.show, league)

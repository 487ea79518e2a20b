"""How much of a start to the season is real, and what it says about the rest."""

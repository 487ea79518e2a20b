"""What a column can be taken for, and the shapes that a table of games takes."""

from collections.abc import Collection

from sportsreg_core.games.league import ModelKind

# The two sides of a row, by the roles that name them.
SHAPES = (("home", "away"), ("team", "opponent"), ("winner", "loser"), ("favourite", "underdog"))
BY_TEAM = SHAPES[1]
SIDES = tuple(side for shape in SHAPES for side in shape)
SCORES = tuple(f"{side}_score" for side in SIDES)
RECORD = ("wins", "losses", "ties", "overtime_losses")
# When and where a game was played, and what kind of game it was.
CALENDAR = (
    "date", "month", "day_of_month", "weekday", "kickoff", "season", "week", "game_id", "game_number",
    "stage", "playoff", "regular", "neutral", "site", "status", "remarks", "outcome",
)  # fmt: skip
MODEL_KINDS: dict[str, ModelKind] = {
    "model_line": "fair_margin",
    "model_margin": "expected_margin",
    "model_probability": "win_probability",
}

_SIDE_NAMES = {"home": "Home team", "away": "Away team"} | {side: side.capitalize() for side in SIDES[2:]}
_SIDE_FIELDS = {
    "score": "score", "stat": "stat", "spread": "spread", "open_spread": "opening spread",
    "spread_odds": "spread price", "moneyline": "moneyline", "forecast": "predicted score",
    "quarterback": "quarterback", "coach": "coach",
}  # fmt: skip

ROLES = {
    "ignore": "Not used",
    "date": "Date",
    "season": "Season",
    "week": "Week",
    **_SIDE_NAMES,
    "site": "Home, away or neutral",
    "spread": "Market's spread",
    "total": "Market's total",
    "model_line": "A model's line",
    "model_margin": "A model's expected margin",
    "model_probability": "A model's win probability",
    **{
        f"{side}_{field}": f"{name}'s {words}"
        for field, words in _SIDE_FIELDS.items()
        for side, name in _SIDE_NAMES.items()
    },
    "open_spread": "Opening spread",
    "open_total": "Opening total",
    "spread_or_total": "Spread or total, by row",
    "open_spread_or_total": "Opening spread or total, by row",
    "over_odds": "Price of the over",
    "under_odds": "Price of the under",
    "draw_moneyline": "Price of the draw",
    "pick": "A model's favourite",
    "draw_probability": "A model's chance of a draw",
    "month": "Month",
    "day_of_month": "Day of the month",
    "neutral": "Neutral site (yes or no)",
    "playoff": "Playoff game (yes or no)",
    "regular": "Regular season (yes or no)",
    "stage": "Stage of the season",
    "status": "Played or not",
    "outcome": "Won or lost",
    "game_number": "Game number",
    "game_id": "Game's id",
    "kickoff": "Start time",
    "weekday": "Day of the week",
    "remarks": "Remarks",
    "wins": "Wins",
    "losses": "Losses",
    "ties": "Ties",
    "overtime_losses": "Overtime losses",
    "sport": "Sport",
    "home_logged": "Home team's own log (yes or no)",
    "away_logged": "Away team's own log (yes or no)",
}


def can_repeat(role: str) -> bool:
    return role == "ignore" or role in MODEL_KINDS or role.endswith("_stat")


def shape_of(roles: Collection[str]) -> tuple[str, str] | None:
    """A team's log may name only the opponent, and a table of figures only the team, or nobody."""
    whole = next((shape for shape in (BY_TEAM, *SHAPES) if shape[0] in roles and shape[1] in roles), None)
    return whole or (BY_TEAM if any(role in roles for role in (*BY_TEAM, "team_stat")) else None)

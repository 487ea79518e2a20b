"""Where the tuning of each sport's ratings starts, and the last season that it may read."""

from typing import Any

Entry = dict[str, Any]

# Too few seasons bear on these for the data to improve on the starting values.
HELD = {
    "team.variance", "home.variance", "home.turnover", "home.start", "home.drift", "rest_days",
    "moneyline_sd", "line_offset", "noise_sd", "unforeseen", "lasting",
}  # fmt: skip


def home(points: float) -> Entry:
    return {"variance": 0.002, "turnover": 0.0004, "start": points}


def totals(usual: float, sd: float, talent: float, keep: float, **more: Any) -> Entry:
    team = {
        "variance": talent,
        "keep": keep,
        "drift": talent * (1 - keep**2),
        "carry": 0.7,
        "turnover": talent / 2,
    }
    level = {"variance": 0.1, "turnover": 0.003, "drift": 0.00001, "start": usual}
    return {"team": team, "home": level, "line_pull": 0.3, "noise_sd": sd, **more}


SPORTS: dict[str, Entry] = {
    "NFL": {
        "leagues": ["NFL"], "last_season": 2014,
        "margins": {
            "team": {"variance": 0.15, "keep": 0.985, "drift": 0.002, "carry": 0.7, "turnover": 0.09},
            "quarterback": {"variance": 0.03, "carry": 0.8, "turnover": 0.008, "start": -1.5},
            "home": home(2.5), "line_pull": 0.4, "blowout": 23, "margin_weight": 1.1,
            "stat_points": {"total_yards": 0.015}, "starter_points": {"pass_epa": 1.0}, "starter_weight": 0.9,
            "backup_points": 1.7, "rest_points": 0.25, "rest_days": [4, 10],
        },
        "totals": totals(
            43, 13.5, 0.04, 0.985, margin_weight=0.7, stat_points={"total_yards": 0.02}, backup_points=1.0,
            quarterback={"variance": 0.01, "carry": 0.8, "turnover": 0.003, "start": -0.7}, line_offset=0.5,
        ),
        "held": {"starter_points.pass_epa"},
    },
    "NBA": {
        "leagues": ["NBA"], "last_season": 2014,
        "margins": {
            "team": {"variance": 0.15, "keep": 0.998, "drift": 0.001, "carry": 0.7, "turnover": 0.07},
            "home": home(3.0), "line_pull": 0.2, "blowout": 25, "margin_weight": 1.1,
            "rest_points": 1.0, "rest_days": [1, 2],
        },
        "totals": totals(200, 18, 0.12, 0.997),
    },
    "soccer": {
        "leagues": ["EPL", "Bundesliga", "La Liga", "Serie A", "Ligue 1"], "last_season": 2018,
        "margins": {
            "team": {"variance": 0.04, "keep": 0.98, "drift": 0.001, "carry": 0.6, "turnover": 0.03,
                     "start": -0.5},
            "quarterback": {"variance": 0.2, "carry": 0.99, "turnover": 0.008},
            "home": home(0.35) | {"drift": 0.000003}, "promotion": True, "line_pull": 0.4,
            "moneyline_sd": 1.65,
            "margin_weight": 0.55, "stat_points": {"shots": 0.04, "shots_on_target": 0.08, "corners": 0.02},
            # From the spread of the Premier League's final points about their forecasts, 2011-2014.
            "lasting": 0.3,
        },
        "totals": totals(
            2.7, 1.6, 0.02, 0.995, margin_weight=0.5, stat_points={"shots": 0.03, "shots_on_target": 0.07},
            lopsided_points=0.15, line_offset=0.15,
        ),
    },
    "NHL": {
        "leagues": ["NHL"], "last_season": 2012,
        "margins": {
            "team": {"variance": 0.03, "keep": 0.998, "drift": 0.00012, "carry": 0.7, "turnover": 0.015},
            "home": home(0.28), "line_pull": 0.3, "moneyline_sd": 2.2,
            "rest_points": 0.2, "rest_days": [1, 2],
        },
        "totals": totals(5.6, 2.3, 0.015, 0.998, line_offset=0.15),
        # Three seasons without lines say little of how teams change, so that is as in the other sports.
        "held": {"team.keep", "team.drift", "team.carry", "team.turnover"},
    },
    "MLB": {
        "leagues": ["MLB"], "last_season": 2016,
        "margins": {
            "team": {"variance": 0.015, "keep": 0.999, "drift": 0.00003, "carry": 0.7, "turnover": 0.007},
            "quarterback": {"variance": 0.01, "carry": 0.85, "turnover": 0.003, "start": -0.2},
            "rotation": 0.15, "home": home(0.15) | {"variance": 0.0005, "turnover": 0.00005},
            "line_pull": 0.2, "moneyline_sd": 4.0, "line_offset": -0.2, "starter_weight": 5.0,
            "starter_points": {"opp_strikeouts": 0.25, "opp_walks": -0.25, "points_against": -0.1},
            # By the closing lines of 2014, teams change some five times faster than the tuned drift allows.
            "unforeseen": 0.003,
        },
        "totals": totals(
            8.8, 4.4, 0.008, 0.999, rotation=0.15, park_games=150, line_offset=0.6, starter_weight=5.0,
            quarterback={"variance": 0.01, "carry": 0.85, "turnover": 0.003, "start": 0.2},
            starter_points={"opp_strikeouts": -0.25, "opp_walks": 0.25, "points_against": 0.1},
        ),
        "held": {"rotation", "team.keep", "quarterback.carry", "quarterback.turnover"},
    },
    "NCAAF": {
        "leagues": ["NCAAF"], "last_season": 2022,
        "margins": {
            "team": {"variance": 0.4, "keep": 0.995, "drift": 0.005, "carry": 0.7, "turnover": 0.2,
                     "start": -28},
            "quarterback": {"variance": 0.3, "carry": 0.95, "turnover": 0.02}, "conferences": True,
            "home": home(2.8), "line_pull": 0.4, "blowout": 70, "margin_weight": 1.1,
        },
        "totals": totals(56, 17, 0.12, 0.99, lopsided_points=0.002, line_offset=0.5),
        "held": {"team.start", "quarterback.variance"},
    },
}  # fmt: skip

"""The charts of the hot-start page."""

import numpy as np
import pandas as pd

from sportsreg_core.hot_starts import LEVEL, Split
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import dots, dots_with_ranges, fitted_line, team_inks, thinned
from sportsreg_ui.charts.style import Chart, Trace
from sportsreg_ui.text import chart_text

_FEW_TEAMS = 64


def start_against_rest(split: Split, sport: str | None, unit: str) -> Chart:
    """Each team's start against the rest of its season, with the fitted line and the average of each tier."""
    tiers, ends = split.tiers, [split.teams["start"].min(), split.teams["start"].max()]
    traces = [
        _team_seasons(split.teams, sport),
        style.line(ends, ends, "If they repeated it", style.TEXTBOOK, "dash", hoverinfo="skip"),
        *fitted_line(split, ends, LEVEL, "Best fit", style.OURS),
        dots_with_ranges(tiers["start"], tiers, "rest", "Average of each fifth", style.RED, "diamond"),
    ]
    axes = f"{unit} through game {split.first}", f"{unit} afterwards"
    return style.figure(traces, *axes, xaxis_hoverformat=".3f", yaxis_hoverformat=".3f")


def _team_seasons(teams: pd.DataFrame, sport: str | None) -> Trace:
    """A dot a team where they are few; otherwise teams on one spot share a larger dot."""
    if len(teams) <= _FEW_TEAMS:
        spots, marker = teams.assign(count=1), {"color": team_inks(sport, teams["team"]), "size": 10}
    else:
        places = teams[["start", "rest"]].to_numpy()
        _, firsts, counts = np.unique(places, axis=0, return_index=True, return_counts=True)
        spots = thinned(teams.iloc[firsts].assign(count=counts))
        size = 5 + 17 * np.sqrt((spots["count"] - 1) / max(spots["count"].max(), 12))
        marker = {"color": style.faded(style.OBSERVED, 0.55), "size": size.round(1), "line": {"width": 0}}
    names = [
        chart_text(f"{team} {season}" if count == 1 else f"{count} teams")
        for team, season, count in spots[["team", "season", "count"]].to_numpy()
    ]
    trace = style.points(x=spots["start"], y=spots["rest"], mode="markers", marker=marker, showlegend=False)
    return trace | {"text": np.array(names), "hovertemplate": "%{text}: %{x}, then %{y}<extra></extra>"}


def share_by_games(sweep: pd.DataFrame, first: int) -> Chart:
    """The share of a start that is talent, by games played."""
    games, name = sweep.index.to_numpy(), f"What carried on, {LEVEL:.0%} band"
    slope = style.line(games, sweep["slope"], name, style.OBSERVED, mode="lines+markers", marker_size=4)
    traces = [
        *style.in_band(slope, sweep["low"], sweep["high"]),
        style.line(games, sweep["talent_share"], "Textbook estimate", style.TEXTBOOK, "dash"),
        style.line(games, sweep["real_share"], "Our estimate", style.OURS),
    ]
    axes = "Games played", "Share of the start that is real"
    return style.of_shares(traces, *axes, shapes=[style.rule(x=first)])


def final_totals(chances: "pd.Series[float]", total: int, unit: str) -> Chart:
    """The chance of each final total of wins or points, parted at `total`."""
    shown = chances[chances > chances.max() / 1000]
    under, over = shown[shown.index < total], shown[shown.index >= total]
    width, hover = 0.4 if np.ptp(shown.index % 1) else 0.8, f"%{{x}} {unit}: %{{y:.1%}}<extra></extra>"
    sides = (under, f"Fewer than {total}", style.GREY), (over, f"{total} or more", style.OURS)
    traces = [
        style.bars(x=side.index, y=side, name=name, marker_color=colour, width=width, hovertemplate=hover)
        for side, name, colour in sides
    ]
    axes = f"{unit.capitalize()} at the end of the season", "Chance"
    return style.figure(traces, *axes, height=360, yaxis_tickformat=style.PERCENT)


def luck_by_team(luck: "pd.Series[float]", labels: list[str], unit: str, sport: str | None) -> Chart:
    """A bar for each team's luck, from the luckiest down."""
    inks, hover = team_inks(sport, luck.index), f"%{{x:+.1f}} {unit}<extra></extra>"
    bars = style.bars(x=luck.round(2), orientation="h", marker_color=inks, hovertemplate=hover)
    axis = f"Luck: {unit} above or below those that the team's scoring deserves"
    return style.by_row([bars], labels, axis, 17, xaxis_zeroline=True, margin_t=24)


def lesson(teams: pd.DataFrame) -> Chart:
    """Each made-up team's record beside its true level, our estimate of that, and what came next."""
    rows = np.arange(len(teams))
    traces = [
        dots(teams["record"], rows, "Record", style.TEXTBOOK, "square-open"),
        dots(teams["afterwards"], rows, "Afterwards", style.GREY, "triangle-up-open"),
        dots(teams["estimate"].round(3), rows, "Our estimate", style.OURS),
        dots(teams["true_level"].round(3), rows, "True level", style.GREEN, "x"),
    ]
    labels = [f"{team}: {wins}-{losses}" for team, wins, losses in teams[["wins", "losses"]].itertuples()]
    axis = "Share of games won"
    return style.by_row(traces, labels, axis, 17, xaxis_range=[-0.03, 1.03], xaxis_tickformat=".0%")

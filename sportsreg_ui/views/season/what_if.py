"""Views of the games to come: pick their winners, and see which of them matter."""

import pandas as pd
import streamlit as st

from sportsreg_core.games import League, sport_of, team_name
from sportsreg_core.season import AVERAGE_TEAM, DRAW, SeasonForecast
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame
from sportsreg_ui.charts import season as charts
from sportsreg_ui.text import chance_text, plain
from sportsreg_ui.views.season import shared
from sportsreg_ui.views.season.forecast import forecast_rows

_Results = dict[str, dict[str, str]]
"""By game and winner, each result that can be picked, in words."""
_OPEN = "at"
_MOST_SWITCHES = 16
_NO_GAMES = "No games to come are listed. Choose a past week under “As it looked” to try this on it."


def what_if(league: League) -> None:
    """Pick the winners of coming games, and see the table move."""
    top, main, side = frame.layout()
    headline = top.container()
    # On a phone the side column falls below the table.
    picker = (top if frame.on_phone() else side).container(horizontal=frame.on_phone(), gap="xsmall")
    with side:
        choice = shared.choose_season(league)
        forecast = shared.forecast_of(league, choice)
        teams = shared.choose_conference(forecast)
        shared.show_notes(forecast)
    if _listed(forecast.coming).empty:
        top.info(_NO_GAMES)
        return
    results = _results(league, choice)
    with picker:
        winners = _pick_winners(forecast, teams, results)
    after = forecast.given(winners)
    with headline:
        shared.answer(
            forecast,
            _biggest_move(league, forecast, after, teams)
            if winners
            else "Pick a winner, and see the table move.",
        )
    with main:
        picked = ", ".join(results[game][winner] for game, winner in winners.items())
        chart = charts.forecast_table(after, teams, narrow=frame.on_phone(), before=forecast.table)
        shared.show_chart(
            chart,
            league,
            choice,
            after,
            "Season forecast, with moves in percentage points" if winners else "Season forecast",
            f"What if: {picked}. " if winners else "",
        )
    frame.download(lambda: forecast_rows(after), f"what_if_{choice.season}")


def _listed(games: pd.DataFrame) -> pd.DataFrame:
    return games[games["away"] != AVERAGE_TEAM]


def _pick_winners(forecast: SeasonForecast, teams: pd.Index, results: _Results) -> dict[str, str]:
    """A switch for each of the next games, and a list for the later ones."""
    shown = set(teams)
    games = [game for game in results if shown.intersection(results[game])]
    soon = [game for game in games if game in forecast.next_games.index][:_MOST_SWITCHES]
    winners, keys = {}, [f"pick_{game}" for game in soon]
    st.button("Clear the picks", on_click=controls.reset, args=(*keys, "later_picks"), type="tertiary")
    for key, game in zip(keys, soon, strict=True):
        home, *draw, away = results[game]
        names = {plain(winner): winner for winner in results[game]}
        options = [plain(away), _OPEN, plain(home), *draw]
        about = f"Click the winner, or “{_OPEN}” to leave the game open."
        picked = controls.switch(f"{away} at {home}", key, options, default=_OPEN, help=about, labelled=False)
        if picked in names:
            winners[game] = names[picked]
    later = {
        (game, winner): words for game in games if game not in soon for winner, words in results[game].items()
    }
    if later:
        about = "Type a team's name to find its games."
        picks = controls.several(
            "Later games", "later_picks", list(later), [], help=about, name=later.__getitem__
        )
        if len(dict(picks)) < len(picks):
            frame.note("Where a game is picked twice, the later pick counts.")
        winners |= dict(picks)
    return winners


@cache.cached("Listing the games to come")
def _results(league: League, choice: shared.SeasonChoice) -> _Results:
    forecast, results = shared.forecast_of(league, choice), {}
    games, draws_are_common = _listed(forecast.coming), forecast.strengths.level_rate > 0.05
    for game, week, date, home, away in games[["week", "date", "home", "away"]].itertuples():
        when = f"{sport_of(league).week_name} {week}" if pd.isna(date) else f"{date:%d %b}"
        words = {home: f"{home} beat {away}", DRAW: f"{home} draw with {away}", away: f"{away} beat {home}"}
        winners = [winner for winner in forecast.outcomes(game) if winner != DRAW or draws_are_common]
        results[game] = {winner: f"{words[winner]} ({when})" for winner in winners}
    return results


def _biggest_move(league: League, before: SeasonForecast, after: SeasonForecast, teams: pd.Index) -> str:
    prizes = list(before.prizes)
    moves = (after.table[prizes] - before.table[prizes]).loc[teams].abs().fillna(0)
    prize = str(moves.max().idxmax())
    team, picks = str(moves[prize].idxmax()), count(len(after.picks), "pick")
    if moves[prize].max() < 0.02:
        return f"With {picks}, no team's chances move by as much as two points."
    was, now = (shared.chance_of(forecast, team, prize) for forecast in (before, after))
    name = team_name(league.sport, team)
    return f"With {picks}, {name} go from {was} to {now} for {before.prizes[prize].phrase}."


def stakes(league: League) -> None:
    """Rank the next games by how much they matter."""
    top, main, side = frame.layout()
    with side:
        choice = shared.choose_season(league)
        forecast = shared.forecast_of(league, choice)
        prize = shared.choose_prize(forecast)
        shared.show_notes(forecast)
    games, phrase = _listed(forecast.stakes(prize)), forecast.prizes[prize].phrase
    if games.empty or not games["swing"].any():
        top.info(_NO_GAMES if games.empty else f"None of the next games has a bearing on {phrase}.")
        return
    game = games.iloc[0]
    swings = [
        frame.Stat(
            f"{game[side]} with a win",
            chance_text(game[f"{side}_if_win"]),
            f"{chance_text(game[f'{side}_if_lose'])} with a loss",
        )
        for side in ("away", "home")
        if pd.notna(game[f"{side}_if_win"])
    ]
    with top:
        shared.answer(forecast, f"{game['away']} at {game['home']} matters most for {phrase}.", *swings)
    with main:
        chart = charts.swings(games.head(_MOST_SWITCHES), forecast.prizes[prize].label)
        shared.show_chart(chart, league, choice, forecast, "Each team's chance after a loss and after a win")
    names = {
        "week": sport_of(league).week_name.capitalize(), "away": "Away", "home": "Home",
        "away_if_win": "Away, if it wins", "away_if_lose": "Away, if it loses",
        "home_if_win": "Home, if it wins", "home_if_lose": "Home, if it loses", "swing": "Swing of both",
    }  # fmt: skip
    frame.table(
        games[list(names)].rename(columns=names),
        "games_that_matter",
        dict.fromkeys(list(names.values())[3:], "percent"),
    )

"""The games to come: which of them matter, and what the table would be if they went as you pick."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sportsreg_core.games import League, team_name
from sportsreg_core.season import AVERAGE_TEAM, DRAW, SeasonForecast
from sportsreg_core.words import count, listed
from sportsreg_ui import cache, controls, frame, report
from sportsreg_ui.text import plain
from sportsreg_ui.views.season.choice import SeasonChoice, chance_of, choose_prize, choose_season
from sportsreg_ui.views.season.table import show_table

_OPEN, _AS_FORECAST = "at", "Open"
_RUNS_OF = {"Win out": True, "Lose out": False}
_MOST_SWITCHES = 16
# With more runs to hand, a few picks only choose among them, which is far quicker than playing new ones.
_EFFORT = 4
_LEAST_MOVE = 0.025
_STAKES = {
    "away": "Away", "away_if_win": "If away win", "away_if_lose": "If away lose", "home": "Home",
    "home_if_win": "If home win", "home_if_lose": "If home lose", "swing": "Swing of both",
}  # fmt: skip


@report.view
def what_if(page: report.Report, league: League) -> None:
    """Pick the winners of coming games, and see the table move."""
    # The answer stands above any picks that go on top, as all do on a phone, where the side falls below.
    top, page.top = page.top, page.top.container()
    picker = (top if frame.on_phone() else page.side).container()
    choice = choose_season(league)
    forecast, teams = choice.forecast(), choice.choose_conference()
    choice.show_notes()
    if not forecast.schedule.coming.any():
        page.top.info("No games are to come. Choose a past week under “As it looked” to try this on it.")
        return
    results = _results(choice)
    with picker:
        team = choice.choose_team()
        about = "What if this team wins, or loses, every game left in the regular season?"
        runs = [_AS_FORECAST, *_RUNS_OF]
        run = controls.switch("Their games left", "season_run", runs, help=about, measure=league.name)
        prize = choose_prize(forecast, team if run in _RUNS_OF else None)
        stakes, phrase = _stakes(choice, prize, tuple(teams)), forecast.prizes[prize].phrase
        # Clubs' and colleges' names are too long for the side column.
        switches = (top if max(map(len, teams)) > 3 else picker).container(horizontal=True, gap="xsmall")
        picks = _pick_winners(results, list(stakes.index[:_MOST_SWITCHES]), switches)
    whole_run = forecast.run_of(team, _RUNS_OF[run]) if run in _RUNS_OF else {}
    but = " but for your picks" if any(whole_run.get(game, won) != won for game, won in picks.items()) else ""
    words = [f"{team_name(league.sport, team)} {run.lower()}{but}"] if whole_run else []
    words += [results[game][winner] for game, winner in picks.items()]
    after, moves, captions, sentence = forecast, None, [], _what_matters(stakes, phrase)
    if words:
        many = choice.forecast(_EFFORT)
        after = many.given(whole_run | picks)
        moves = _moves(forecast, many, after)
        asked = f"if {words[0]}" if len(words) == 1 else f"with {count(len(after.picks), 'pick')}"
        sizes = moves.loc[[team] if whole_run and not picks else list(teams)].abs()
        # The chance that was asked about leads, unless the picks leave it as it was.
        sizes = sizes[[prize]] if prize in sizes and sizes[prize].any() else sizes
        sentence = f"{asked}, {_biggest_move(league, forecast, after, sizes)}."
        captions = [f"What if: {listed(words)}", "Moves are in percentage points"]
    page.answer(f"{choice.when}: {sentence}", note=choice.warning)
    with page.main:
        show_table(choice, after, teams, *captions, moves=moves)
        before = ", before your picks" if words else ""
        st.markdown(f"##### Games that matter for {plain(phrase)}{before}", anchors=False)
        rows = report.headed(stakes[stakes["swing"] >= 0.005], _STAKES)
        frame.table(rows, "games_that_matter", "percent", empty="None of the next games has a bearing on it.")


def _pick_winners(results: dict[str, dict[str, str]], soon: list[str], row: DeltaGenerator) -> dict[str, str]:
    """A switch for each of the next games, and a list for the later ones."""
    winners, keys = {}, [f"pick_{game}" for game in soon]
    about = f"Click the winner, or “{_OPEN}” to leave the game open."
    for key, game in zip(keys, soon, strict=True):
        home, *draw, away = results[game]
        names = {plain(winner): winner for winner in results[game]}
        options = [plain(away), _OPEN, plain(home), *draw]
        label = f"{away} at {home}"
        with row:
            picked = controls.switch(label, key, options, default=_OPEN, help=about, labelled=False)
        if picked in names:
            winners[game] = names[picked]
    rest = [game for game in results if game not in soon]
    later = {words: (game, winner) for game in rest for winner, words in results[game].items()}
    about = "Type a team's name to find its games. Where a game is picked twice, the later pick counts."
    picks = controls.several("Later games", "later_picks", list(later), [], help=about) if later else []
    keys += ["later_picks", "season_run"]
    st.button("Clear the picks", on_click=controls.reset, args=tuple(keys), type="tertiary")
    return winners | dict(later[words] for words in picks)


@cache.fitted("Listing the games to come")
def _results(choice: SeasonChoice) -> dict[str, dict[str, str]]:
    """By game and winner, each result that can be picked, in words."""
    forecast, results = choice.forecast(), {}
    games, draws_are_common = forecast.coming, forecast.strengths.level_rate > 0.05
    games = games[games["away"] != AVERAGE_TEAM]
    when = games["date"].dt.strftime("%d %b").fillna("undated")
    meeting = games.groupby(["home", "away", when]).cumcount() + 1
    when = when.where(meeting == 1, when + ", game " + meeting.astype(str))
    for game, home, away in games[["home", "away"]].itertuples():
        words = {home: f"{home} beat {away}", DRAW: f"{home} draw with {away}", away: f"{away} beat {home}"}
        winners = [winner for winner in forecast.outcomes(game) if winner != DRAW or draws_are_common]
        results[game] = {winner: f"{words[winner]} ({when[game]})" for winner in winners}
    return results


@cache.fitted("Weighing the next games")
def _stakes(choice: SeasonChoice, prize: str, teams: tuple[str, ...]) -> pd.DataFrame:
    games = choice.forecast(_EFFORT).stakes(prize)
    return games[(games["away"] != AVERAGE_TEAM) & (games["home"].isin(teams) | games["away"].isin(teams))]


def _moves(before: SeasonForecast, many: SeasonForecast, after: SeasonForecast) -> pd.DataFrame:
    """By team and prize, the change in its chance, or 0 unless the larger set of runs bears it out."""
    prizes, teams = [prize for prize in after.prizes if prize != "final"], after.table.index
    was, steadier, now = (each.table.loc[teams, prizes].to_numpy() for each in (before, many, after))
    return pd.DataFrame(np.where(abs(now - steadier) >= _LEAST_MOVE, now - was, 0), teams, prizes)


def _biggest_move(league: League, before: SeasonForecast, after: SeasonForecast, moves: pd.DataFrame) -> str:
    prize = str(moves.max().idxmax())
    team = str(moves[prize].idxmax())
    if not moves[prize].any():
        return f"{'their' if len(moves) == 1 else 'all the'} chances stay within two points of what they were"
    was, now = (chance_of(forecast, team, prize) for forecast in (before, after))
    who = "they" if len(moves) == 1 else team_name(league.sport, team)
    return f"{who} go from {was} to {now} for {before.prizes[prize].phrase}"


def _what_matters(stakes: pd.DataFrame, prize: str) -> str:
    games = stakes["away"] + " at " + stakes["home"]
    most = f"{games.iloc[0]} matters most for {prize}. Pick" if stakes["swing"].any() else "pick"
    return f"{most} a winner, and see the table move."

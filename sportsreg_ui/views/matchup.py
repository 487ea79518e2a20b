"""Any two teams, or one game of the schedule: our line, who starts, and a fair price for every market."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from sportsreg_core import lines
from sportsreg_core.games import League, team_name
from sportsreg_core.lines import Matchup, Ratings
from sportsreg_core.lines.fixture import (
    Fixture,
    current_teams,
    find_fixture,
    fixture_of,
    players_of,
    starters_for,
)
from sportsreg_core.prices import format_favourite
from sportsreg_core.stats import BAND, Estimate
from sportsreg_ui import controls, downloads, frame, sources, wording
from sportsreg_ui.betting import staking
from sportsreg_ui.cache import fitted
from sportsreg_ui.fits import models
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number
from sportsreg_ui.views.this_week import grid

_IN_DOUBT = 0.8
_NO_EDGE = (
    "These are our power ratings' prices. The ratings do not beat the closing line, so where a book differs, "
    "it probably knows something that they do not."
)


def show(league: League) -> None:
    """The view of any two teams, at home or on neutral ground."""
    teams, options = st.columns([3, 1])
    with options:
        use_lines = models.pick_use_lines(league)
        neutral = controls.toggle("Neutral ground", "neutral", help="Neither team has the home advantage.")
    with teams.container(horizontal=True):
        assumed = _pick_fixture(league, use_lines, neutral)
    game, sentence = _with_players(league, use_lines, assumed)
    frame.answer(sentence, *_stats(game))
    _details(league, game)
    adapter = sources.adapters().get(sources.underlying(sources.chosen()))
    if adapter and models.ratings(league, use_lines).settings[0].line_ups and not league.positions:
        downloads.button(adapter, "matchup", f"Get {adapter.name} players, to count who is out", ["players"])


@st.fragment
def show_game(league: League, game_id: str) -> None:
    """Our line for one game of the schedule, with its starters to change."""
    with frame.explained():
        assumed = fixture_of(models.ratings(league, False), game_id)
        game, sentence = _with_players(league, False, assumed)
        st.text(sentence)
        _details(league, game)


def _pick_fixture(league: League, use_lines: bool, neutral: bool) -> Fixture:
    ratings = models.ratings(league, use_lines)
    teams, best = current_teams(ratings), _best_first(league, use_lines)
    name = partial(team_name, league.sport)
    home = controls.team(teams, label="Home team", default=best[0], name=name)
    others = [team for team in teams if team != home]
    usual = next((team for team in best if team != home), None)
    away = controls.choice(
        "Away team", "away", others, default=usual, name=name, help="The other team.", always_linked=True
    )
    return find_fixture(ratings, home, away, neutral)


def _with_players(league: League, use_lines: bool, assumed: Fixture) -> tuple[Matchup, str]:
    """Ask who starts and who is out, and give the game with its line in a sentence."""
    ratings = models.ratings(league, use_lines)
    with st.container(horizontal=True):
        home_starter = _starter(ratings, assumed, assumed.home, assumed.home_starter)
        away_starter = _starter(ratings, assumed, assumed.away, assumed.away_starter)
        fixture = _absent(ratings, replace(assumed, home_starter=home_starter, away_starter=away_starter))
    model = models.chance_model(league, use_lines, fixture.slate)
    game = lines.Matchup(ratings, fixture, model)
    home, away = (team_name(league.sport, team) for team in (fixture.home, fixture.away))
    (home_score, away_score), ground = game.scores, "On neutral ground we" if fixture.neutral else "We"
    said = f"{ground} expect {home} {home_score:.1f}, {away} {away_score:.1f}: a fair line of {_line(game)}."
    if fixture != assumed:
        said += f" Without your change it is {_line(lines.Matchup(ratings, assumed, model))}."
    return game, said


def _starter(ratings: Ratings, fixture: Fixture, team: str, assumed: str | None) -> str | None:
    role = wording.sport().starter
    if not (role and (others := starters_for(ratings, fixture, team))):
        return assumed
    first = assumed or ("The team's average" if ratings.settings[0].rotation else "Not named")
    # A choice is for one team in one game, and must not carry over to the next.
    key = f"starter_{team}_{fixture.game or 'any'}"
    about = "The first is the one that the ratings assume. The team's own come next, then all others."
    chosen = controls.choice(f"{team} {role}", key, list(dict.fromkeys([first, *others])), help=about)
    return assumed if chosen == first else chosen


def _absent(ratings: Ratings, fixture: Fixture) -> Fixture:
    out, playing = list[str](), list[str]()
    for team, players in zip((fixture.home, fixture.away), players_of(ratings, fixture), strict=False):
        key, names = f"{team}_{fixture.game or 'any'}", players.index.unique().tolist()
        out += controls.several(f"Out for {team}", f"out_{key}", names, [], help="Those who will not play.")
        missed = players.index[players["chance"] < _IN_DOUBT].unique().tolist()
        about = "These missed recent games, so the line counts them as likely to miss this one."
        playing += controls.several(f"Back for {team}", f"back_{key}", missed, [], help=about)
    return replace(fixture, out=tuple(out), playing=tuple(playing))


def _line(game: Matchup) -> str:
    """The fair spread or, where scores are low and lines coarse, the home side's fair moneyline."""
    if game.fixed_handicap or game.scorelines is not None:
        return f"{game.fixture.home} at {staking.price(1 / game.home_win)}"
    return format_favourite(game.margins.fair_margin, game.fixture.home, game.fixture.away)


def _stats(game: Matchup) -> list[Stat]:
    about = (
        "The average result, with a range for how well the teams are known. It can differ from the fair "
        "line, which has half of the results on each side."
    )
    draw = [Stat(wording.sport().draw_name.capitalize(), f"{game.draw:.1%}")] if game.draw > 0.01 else []
    return [
        Stat(f"{game.fixture.home} win", f"{game.home_win:.1%}"),
        *draw,
        Stat(f"{game.fixture.away} win", f"{game.away_win:.1%}"),
        frame.estimate("Expected margin", Estimate(game.margin, *game.margin_range, BAND), "+.1f", about),
        Stat("Expected total", number(game.total, ".1f"), wording.scores()),
    ][:4]


def _details(league: League, game: Matchup) -> None:
    """The kinds of bet side by side, so that none is out of sight below another, and what they rest on."""
    price, tables = staking.current().price, []
    for kind, bets in game.markets_by_kind().items():
        columns = {kind: bets["bet"], "Wins": bets["chance"].map("{:.1%}".format)}
        if bets["push"].any():
            columns["Push"] = bets["push"].map(lambda push: f"{push:.1%}" if push else "")
        columns["Fair price"] = bets["fair_odds"].map(price)
        tables.append(grid.text_table(list(columns), zip(*columns.values(), strict=True)))
    st.html(f'<div class="side-by-side">{"".join(tables)}</div>')
    frame.download(game.markets, "fair_prices")
    notes = [_NO_EDGE]
    if game.fixture.game and pd.notna(date := league.games["date"][game.fixture.game]):
        notes.append(f"This is their game of {date:%d %b %Y}, from what was known before it.")
    if game.scorelines is not None and not game.draw:
        notes.append("Scores count overtime, and a shoot-out as one goal, as in any bet not on regulation.")
    frame.note(" ".join(notes))


@fitted("Ranking the teams")
def _best_first(league: League, use_lines: bool) -> list[str]:
    return list(models.ratings(league, use_lines).table().index)

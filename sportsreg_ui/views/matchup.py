"""Any two teams, or one game of the schedule: our line, who starts, and a fair price for every market."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from sportsreg_core.games import League, sport_of, team_name
from sportsreg_core.lines import (
    Fixture,
    Matchup,
    current_teams,
    find_fixture,
    fixture_of,
    players_of,
    price_fixture,
    slate_of,
    starters_for,
)
from sportsreg_core.prices import format_favourite
from sportsreg_core.stats import BAND, Estimate
from sportsreg_ui import controls, downloads, frame, headline, sources, wording
from sportsreg_ui.betting import staking
from sportsreg_ui.cache import fitted
from sportsreg_ui.fits import models
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number

_ROTATION, _UNNAMED = "The team's average", "Not named"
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
    with st.container(horizontal=True):
        fixture = _pick_players(league, use_lines, assumed)
    game = _priced(league, use_lines, fixture)
    frame.answer(_sentence(league, use_lines, assumed, game), *_stats(game))
    _details(league, game)
    adapter = sources.adapters().get(sources.underlying(sources.chosen()))
    if adapter and models.ratings(league, use_lines).settings[0].line_ups and not league.positions:
        downloads.button(adapter, "matchup", f"Get {adapter.name} players, to count who is out", ["players"])


def show_game(league: League, game_id: str, use_lines: bool = False) -> None:
    """Our line for one game of the schedule, with its starters to change, in the current container."""
    assumed = fixture_of(models.ratings(league, use_lines), game_id)
    with st.container(horizontal=True):
        fixture = _pick_players(league, use_lines, assumed)
    game = _priced(league, use_lines, fixture)
    st.text(_sentence(league, use_lines, assumed, game))
    _details(league, game)


def _pick_fixture(league: League, use_lines: bool, neutral: bool) -> Fixture:
    ratings = models.ratings(league, use_lines)
    teams, best = current_teams(ratings), ratings.table().index

    def name(team: str) -> str:
        return team_name(league.sport, team)

    home = controls.team(teams, label="Home team", default=best[0], name=name)
    others = [team for team in teams if team != home]
    usual = next((team for team in best if team != home), None)
    away = controls.choice(
        "Away team", "away", others, default=usual, name=name, help="The other team.", always_linked=True
    )
    return find_fixture(ratings, home, away, neutral)


def _pick_players(league: League, use_lines: bool, fixture: Fixture) -> Fixture:
    fixture = _pick_starters(league, use_lines, fixture)
    sides = players_of(models.ratings(league, use_lines), fixture)
    out: list[str] = []
    playing: list[str] = []
    for team, players in zip((fixture.home, fixture.away), sides, strict=False):
        key, names = f"{team}_{fixture.game or 'any'}", players.index.unique().tolist()
        out += controls.several(f"Out for {team}", f"out_{key}", names, [], help="Those who will not play.")
        missed = players.index[players["chance"] < _IN_DOUBT].unique().tolist()
        about = "These missed recent games, so the line counts them as likely to miss this one."
        playing += controls.several(f"Back for {team}", f"back_{key}", missed, [], help=about)
    return replace(fixture, out=tuple(out), playing=tuple(playing))


def _pick_starters(league: League, use_lines: bool, fixture: Fixture) -> Fixture:
    ratings, role = models.ratings(league, use_lines), sport_of(league).starter
    unnamed = _ROTATION if ratings.settings[0].rotation else _UNNAMED

    def pick(team: str, assumed: str | None) -> str | None:
        others = starters_for(ratings, fixture, team) if role else []
        if not others:
            return assumed
        chosen = controls.choice(
            f"{team} {role}",
            # A choice is for one team in one game, and must not carry over to the next.
            f"starter_{team}_{fixture.game or 'any'}",
            list(dict.fromkeys([assumed or unnamed, *others])),
            help="The first is the one that the ratings assume. The team's own come next, then all others.",
        )
        return assumed if chosen == unnamed else chosen

    home, away = pick(fixture.home, fixture.home_starter), pick(fixture.away, fixture.away_starter)
    return replace(fixture, home_starter=home, away_starter=away)


def _line(game: Matchup) -> str:
    """The fair spread or, where scores are low and lines coarse, the home side's fair moneyline."""
    if game.fixed_handicap or game.scorelines is not None:
        return f"{game.fixture.home} at {staking.price(1 / game.home_win)}"
    return format_favourite(game.margins.fair_margin, game.fixture.home, game.fixture.away)


def _sentence(league: League, use_lines: bool, assumed: Fixture, game: Matchup) -> str:
    home, away = (team_name(league.sport, team) for team in (game.fixture.home, game.fixture.away))
    ground = "On neutral ground we" if game.fixture.neutral else "We"
    home_score, away_score = game.scores
    said = f"{ground} expect {home} {home_score:.1f}, {away} {away_score:.1f}: a fair line of {_line(game)}."
    if game.fixture == assumed:
        return said
    return f"{said} Without your change it is {_line(_priced(league, use_lines, assumed))}."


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
        headline.estimate("Expected margin", Estimate(game.margin, *game.margin_range, BAND), "+.1f", about),
        Stat("Expected total", number(game.total, ".1f"), wording.scores()),
    ][:4]


def _details(league: League, game: Matchup) -> None:
    _prices(game)
    frame.note(_NO_EDGE)
    if game.fixture.game and pd.notna(date := league.games["date"][game.fixture.game]):
        frame.note(f"This is their game of {date:%d %b %Y}, from what was known before it.")
    if game.scorelines is not None and not game.draw:
        frame.note(
            "Scores count overtime, and a shoot-out as one goal, as books do unless a bet says regulation."
        )


def _prices(game: Matchup) -> None:
    """The kinds of bet side by side, so that none is out of sight below another."""
    row, price = st.container(horizontal=True), staking.current().price
    for kind, bets in game.markets_by_kind().items():
        shown = pd.DataFrame({kind: bets["bet"], "Wins": bets["chance"].map("{:.1%}".format)})
        if bets["push"].any():
            shown["Push"] = [f"{push:.1%}" if push else "" for push in bets["push"]]
        shown["Fair price"] = bets["fair_odds"].map(price)
        row.dataframe(shown, "content", "content", hide_index=True, row_height=26, key=f"prices_{kind}")
    frame.download(game.markets, "fair_prices")


@fitted("Pricing the game", keep=64)
def _priced(league: League, use_lines: bool, fixture: Fixture) -> Matchup:
    ratings = models.ratings(league, use_lines)
    return price_fixture(ratings, fixture, models.chance_model(league, use_lines, slate_of(ratings, fixture)))

"""A league's margins: the chance of each in one game, and so what a better line is worth."""

from math import nan

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.margins import NORMAL, OURS, MarginModel, MarginStudy, study_margins
from sportsreg_core.prices import format_favourite, format_line, parse_odds, price_spread
from sportsreg_core.stats import Distribution
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, report, wording
from sportsreg_ui.betting import staking
from sportsreg_ui.charts import margins as charts
from sportsreg_ui.fits.margin_models import credit, margin_model, playoff_control
from sportsreg_ui.report import Report
from sportsreg_ui.text import number

_HAPPENED = {"games": "Games", "share": "Happened", "low": "Low (95%)", "high": "High (95%)"}


@report.view
def distribution(page: Report, league: League) -> None:
    """Each margin's chance by each model, and in past games like this one."""
    study, fields = _study(league), page.side.container()
    model, fixed_handicap = study.model, league.rules.fixed_handicap
    playoff = playoff_control(model)
    with fields:
        game = _pick_game(model, fixed_handicap, playoff)
    name = format_favourite(game.fair_margin, "Home", "Away", 2)
    # Where the handicap never moves, a fair spread means little.
    if fixed_handicap:
        name = f"Home {staking.price(price_spread(game, 0).fair_odds)}"
    table = study.side_by_side(game)
    _answer(page, model, game, name, table)
    drawn = table[table[NORMAL] > table[NORMAL].max() / (8 if model.sd > 5 else 100)]
    figure = charts.distribution(drawn, model.key_numbers, wording.scores())
    note = _about(study, compared="share" in table)
    page.chart(figure, _data(league, model), "The chance of each final margin", note, subject=name)
    page.table(drawn.rename(columns=_HAPPENED).reset_index(names="Margin"), "margins", "percent")
    with page.foot:
        frame.download(lambda: _full_table(study), "spread_by_margin", "Download every spread and margin")


def half_points(league: League) -> None:
    """What each half point is worth."""
    study, unit = _study(league), league.rules.score_name
    table = study.half_points(max(study.model.points(1.3), 1.5))
    best = table.nlargest(1, "cents").iloc[0]
    frame.answer(
        f"The best half {unit} to get is {format_line(best['line'])} to {format_line(best['better'])}, "
        f"worth {best['cents']:.0f} cents: it turns even money into "
        f"{staking.price(best['fair_odds'])}. A typical one is worth {table['cents'].median():.0f}."
    )
    figure = charts.half_points(table, unit, staking.current().price)
    frame.chart(figure, _data(league, study.model), alt=f"What each half {unit} is worth")
    names = {
        "line": "From", "better": "To", "fair_odds": "Fair price", "cents": "Cents",
        "number": "Margin gained", "lands": "Its chance", "seen": "Happened", "games": "Games at this line",
    }  # fmt: skip
    shown = table[list(names)].rename(columns=names)
    formats = {"From": "%+g", "To": "%+g", "Cents": "%.1f", "Its chance": "percent", "Happened": "percent"}
    frame.table(shown, "half_points", formats | {"Fair price": "price"})
    frame.download(study.shares_by_season, "margins_by_season", "Download each margin by season")


@cache.fitted("Fitting the textbook's curves")
def _study(league: League) -> MarginStudy:
    return study_margins(league, margin_model(league))


def _data(league: League, model: MarginModel) -> League | str:
    """The data that a chart credits, which for the shipped fit is not the data in use."""
    is_own = model.fitted_on.source != "shipped" and model.fitted_on.games
    return cache.seasons(league, *model.fitted_on.seasons) if is_own else credit(league, model)


def _full_table(study: MarginStudy) -> pd.DataFrame:
    table = study.spread_table().rename(columns="Margin {:+}".format)
    return table.rename_axis("Favourite's line").reset_index()


def _pick_game(model: MarginModel, fixed_handicap: bool, playoff: bool) -> Distribution:
    kinds, about = ["Spread", "Win probability", "Moneyline"], "What you know about the game."
    usual_kind = "Win probability" if fixed_handicap else "Spread"
    kind = controls.choice("Start from", "margin_input", kinds, default=usual_kind, help=about)
    if kind == "Spread":
        furthest, usual = model.points(2.35), model.points(0.23)
        line = controls.slider(
            "Home team's spread", "spread", -furthest, furthest, -usual, step=model.line_step, format="%+g",
            help="As a sportsbook writes it: at -3 the home team is favoured by 3.",
            measure=wording.sport().name,
        )  # fmt: skip
        return model.distribution(-line, playoff=playoff)
    if kind == "Win probability":
        about = "Outright." if model.draws_are_common else "A tie counts as half a win."
        chance = controls.slider("Home team's chance to win", "win_pct", 1, 99, 60, format="%d%%", help=about)
        return model.winning(chance / 100, playoff)
    about = "American, decimal, fractional or a percentage. The vig is removed."
    home = controls.typed("Home moneyline", "home_moneyline", "-160", help=about)
    away = controls.typed("Away moneyline", "away_moneyline", "+140", help=about)
    about = "Left empty, a draw is as likely as is usual between teams so far apart."
    draw = controls.typed("Draw", "draw_moneyline", help=about) if model.draws_are_common else ""
    draw_odds = parse_odds(draw) if draw else nan
    return model.implied(0, parse_odds(home), parse_odds(away), playoff, draw_odds=draw_odds)[0]


def _answer(page: Report, model: MarginModel, game: Distribution, name: str, table: pd.DataFrame) -> None:
    margin, sport = game.likeliest, wording.sport()
    result = f"{'home' if margin > 0 else 'away'} by {abs(margin)}" if margin else "level"
    chances = table.loc[margin].to_dict()
    moneyline = price_spread(game, -0.5 if model.draws_are_common else 0)
    ties = f"{sport.draw_name} {game.chance(0):.1%}" if model.can_tie else "no ties"
    about = f"The mean. Near a key number it can be a {sport.score_name} or more from the fair spread."
    stats = [
        frame.Stat("Home wins", f"{moneyline.win:.1%}", ties),
        frame.Stat("Fair moneyline", staking.price(moneyline.fair_odds), "for the home team"),
        frame.Stat("Expected margin", number(game.expected_margin, "+.1f"), "home minus away", about),
    ]
    if "share" in table:
        games = count(table["games"].sum(), "game")
        seen = f"95% range: {chances['low']:.1%} to {chances['high']:.1%}, {games}"
        about = f"Past games whose spread was within {model.line_step:g} of this one."
        stats.append(frame.Stat(f"Ended {result}", f"{chances['share']:.1%}", seen, about))
    said = f"{chances[OURS]:.1%}, where a normal curve says {chances[NORMAL]:.1%}"
    page.answer(f"At {name}, the likeliest finish is {result}: {said}.", *stats)


def _about(study: MarginStudy, compared: bool) -> str:
    keys = ", ".join(map(str, study.model.key_numbers))
    said = f"Darker bars are the key numbers, most common first: {keys}."
    said = said if keys else "No margin stands out clearly in this data."
    if study.model.fitted_on.source == "shipped":
        said += " The data in use has few lines or none, so this is the NFL fit that comes with SportsReg."
    if study.by_spread.empty:
        return f"{said} To set past games like this one beside it, the data would need spreads."
    return said if compared else f"{said} No past game had a spread near this one."

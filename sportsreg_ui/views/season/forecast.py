"""Views of the forecast itself: the table, every place, and how the chances have moved."""

from dataclasses import replace

import pandas as pd

from sportsreg_core.games import League, sport_of, team_name
from sportsreg_core.season import SeasonForecast, forecast_history
from sportsreg_ui import cache, controls, frame, navigation, wording
from sportsreg_ui.charts import season as charts
from sportsreg_ui.text import chance_text
from sportsreg_ui.views.season import shared
from sportsreg_ui.views.season.shared import SeasonChoice

# Each past week gets this share of the usual runs.
_HISTORY_RUNS = 0.1
_MOST_LINES = 5


def table(league: League) -> None:
    """Show every team's chances."""
    top, main, side = frame.layout()
    with side:
        choice = shared.choose_season(league)
        forecast = shared.forecast_of(league, choice)
        teams = shared.choose_conference(forecast)
        shared.show_notes(forecast)
        frame.note(
            "A rating is the margin expected against an average team, with its change in the last week. "
            f"{forecast.unit.capitalize()} are projected to the end of the regular season."
        )
        navigation.link("team", "Is a team's record real?")
        navigation.link("model_builder", "How the ratings work", model_builder_view="Power ratings")
    with top:
        shared.answer(
            forecast, f"{wording.season(choice.season).capitalize()}: {_headline(league, forecast, teams)}"
        )
    with main:
        chart = charts.forecast_table(forecast, teams, narrow=frame.on_phone())
        shared.show_chart(chart, league, choice, forecast, "Season forecast")
    formats = {prize.label: "percent" for prize in forecast.prizes.values()}
    frame.table(
        forecast_rows(forecast), f"forecast_{choice.season}", formats | {"80% low": "%g", "80% high": "%g"}
    )


def _headline(league: League, forecast: SeasonForecast, teams: pd.Index) -> str:
    """The favourite, and the team whose fate is most in doubt."""
    table, prizes = forecast.table.loc[teams], forecast.prizes

    def named(team: object, prize: str) -> tuple[str, str]:
        return team_name(league.sport, str(team)), shared.chance_of(forecast, str(team), prize)

    top = "title" if "title" in prizes else "first"
    if table[top].isna().all():
        return f"{teams[0]} lead the independents, heading for {table[forecast.unit].iloc[0]:.1f} wins."
    leader = str(table[top].idxmax())
    name, chance = named(leader, top)
    goal, conference = prizes[top].phrase, forecast.standings["conference"][leader]
    if top == "first" and conference:
        goal = f"first place in the {conference}"
    sentence = f"{name} are favourites for {goal}, at {chance}."
    if forecast.settled[top][leader]:
        rules = forecast.schedule.rules
        # Without the league's own format, or with results missing, nothing says that the race has ended.
        sure = rules.known and not rules.plain
        sentence = f"{name} have won {goal}." if sure else f"{name} hold {goal} on the results in this data."
    for prize in {"playoffs", "relegation"}.intersection(prizes):
        doubt = (table[prize] - 0.5).abs()
        if doubt.min() < 0.4:
            name, chance = named(doubt.idxmin(), prize)
            sentence += f" The closest call is {name}, at {chance} for {prizes[prize].phrase}."
    return sentence


def forecast_rows(forecast: SeasonForecast) -> pd.DataFrame:
    """The forecast's table as numbers."""
    # "8-2" would turn into a date in a spreadsheet, so the record keeps its own columns.
    record = forecast.standings.filter(
        ["wins", "losses", "ties", "overtime_losses", "conference_wins", "conference_losses"]
    )
    if forecast.schedule.rules.points.draws_first:
        record = record[["wins", "ties", "losses"]].rename(columns={"ties": "draws"})
    elif not record["ties"].any():
        record = record.drop(columns="ties")
    labels = {name: prize.label for name, prize in forecast.prizes.items()}
    names = {forecast.unit: f"Projected {forecast.unit}", "low": "80% low", "high": "80% high", **labels}
    rows = forecast.table.drop(columns="record").rename(columns=names)
    rows = rows[["group"]].join(record).join(rows.drop(columns="group")).reset_index()
    rows = rows.rename(columns=lambda name: name[0].upper() + name[1:].replace("_", " "))
    return rows if rows["Group"].any() else rows.drop(columns="Group")


def places(league: League) -> None:
    """Show each team's chance of every seed or place."""
    top, main, side = frame.layout()
    with side:
        choice = shared.choose_season(league)
        forecast = shared.forecast_of(league, choice)
        teams = shared.choose_conference(forecast, always=True)
        shared.show_notes(forecast)
        if forecast.schedule.rules.automatic:
            frame.note("Division winners are seeded first, whatever their records.")
    chances = forecast.places[forecast.places.index.isin(teams)]
    leader = str(chances[1].idxmax())
    certain = chances[1].max() == 1 and forecast.schedule.regular_season_over
    with top:
        name = team_name(league.sport, leader)
        odds, conference = chance_text(chances[1].max()), forecast.standings["conference"][leader]
        first = f"first in the {conference}" if conference else "first"
        shared.answer(
            forecast,
            f"{name} finished {first}." if certain else f"{name} are likeliest to finish {first}, at {odds}.",
        )
    with main:
        chart = charts.place_chances(chances.iloc[:, : len(teams)], narrow=frame.on_phone())
        shared.show_chart(chart, league, choice, forecast, "Each team's chance of every place")
    rows = forecast.places.rename(columns=str).rename_axis("Team")
    frame.table(rows.reset_index(), f"places_{choice.season}", dict.fromkeys(rows.columns, "percent"))


def by_week(league: League) -> None:
    """Show how the chances have moved through the season."""
    top, main, side = frame.layout()
    with side:
        choice = shared.choose_season(league, any_week=False)
        forecast = shared.forecast_of(league, choice)
        prize = shared.choose_prize(forecast)
        history = _history(league, choice)
        chances = history.pivot(index="week", columns="team", values=prize).dropna(axis="columns")
        moves = (chances.iloc[-1] - chances.iloc[0]).sort_values(key=abs, ascending=False)
        followed_first = sorted(map(str, moves.index), key=lambda team: team != controls.chosen_team())
        teams = (
            controls.several(
                "Teams",
                "season_teams",
                sorted(followed_first),
                followed_first[:_MOST_LINES],
                help="At first, those whose chances have moved the most.",
            )
            or followed_first[:1]
        )
        shared.show_notes(forecast)
    mover, label = moves.loc[teams].abs().idxmax(), forecast.prizes[prize].label
    with top:
        first = chance_text(chances[mover].iloc[0])
        shared.answer(
            forecast,
            f"{team_name(league.sport, str(mover))} have gone from {first} "
            f"for {forecast.prizes[prize].phrase}, before {sport_of(league).week_name} {chances.index[0]}, "
            f"to {shared.chance_of(forecast, str(mover), prize)}.",
        )
    with main:
        frame.chart(
            charts.chances_by_week(history, prize, label, teams, league),
            cache.seasons(league, choice.season, choice.season),
            alt=f"{label}: the chance week by week, as it was known then",
        )
    rows = chances.T.rename(
        columns=lambda week: f"{sport_of(league).week_name.capitalize()} {week}"
    ).rename_axis("Team")
    frame.table(rows.reset_index(), f"{prize}_by_week", dict.fromkeys(rows.columns, "percent"))


@cache.cached("Forecasting the season from each week")
def _history(league: League, choice: SeasonChoice) -> pd.DataFrame:
    def forecast(week: int | None) -> SeasonForecast:
        if week is None:
            return shared.forecast_of(league, choice)
        return shared.play_out(league, replace(choice, week=week), _HISTORY_RUNS)

    return forecast_history(list(shared.weeks_played(league, choice.season)), forecast)

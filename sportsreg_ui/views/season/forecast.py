"""The table with its forecast, and how the chances have moved."""

import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League, team_name
from sportsreg_core.season import SeasonForecast
from sportsreg_core.words import listed
from sportsreg_ui import controls, frame, navigation, report
from sportsreg_ui.charts.season import chances_by_week
from sportsreg_ui.views.season.choice import SeasonChoice, chance_of, choose_prize, choose_season
from sportsreg_ui.views.season.rules import edit_rules
from sportsreg_ui.views.season.table import show_table

_MOST_LINES = 5


@report.view
def table(page: report.Report, league: League) -> None:
    """Show the standings, with every team's chances once there are results enough to forecast from."""
    choice = choose_season(league)
    teams = choice.choose_conference()
    about = "Each team's chance of finishing in every place, beside the table."
    every_place = controls.toggle("Every place", "season_places", help=about)
    by_week = controls.toggle("Week by week", "season_history", help="How the chances have moved.")
    choice.show_notes()
    navigation.link("team", "Is a team's record real?", **choice.link)
    try:
        forecast = choice.forecast()
        page.answer(f"{choice.when}: {_headline(league, forecast, teams)}", note=choice.warning)
    except MissingData as too_early:
        forecast, leaders = None, choice.standings().query("place == 1 and played > 0").index
        state = f": {listed(leaders)} lead." if len(leaders) else " has yet to begin."
        page.answer(choice.when + state, note=str(too_early))
    with page.main:
        if by_week and forecast:
            _by_week(choice, teams)
        show_table(choice, forecast, teams, every_place=every_place)
        edit_rules(choice)


def _headline(league: League, forecast: SeasonForecast, teams: pd.Index) -> str:
    """Who won or is favourite, and who went down or is most in doubt."""
    table, prizes, schedule = forecast.table.loc[teams], forecast.prizes, forecast.schedule

    def named(team: object, prize: str) -> tuple[str, str]:
        return team_name(league.sport, str(team)), chance_of(forecast, str(team), prize)

    top = next(prize for prize in ("title", "conference_title", "first") if prize in prizes)
    goal, leader = prizes[top].phrase, str(forecast.standings["place"][teams].idxmin())
    if top == "conference_title":
        goal = f"the {schedule.teams['conference'][leader]} title"
    if not schedule.count(schedule.ranked)[forecast.team_number(leader)]:
        sentences = [f"{table[forecast.unit].idxmax()} have the best of the independents' seasons."]
    elif schedule.ended and table[top].max() != 1:
        state = f"{leader} finished first" if top == "conference_title" else "the season is over"
        sentences = [f"{state}, but the data does not say who won {goal}."]
    else:
        name, chance = named(leader := str(table[top].idxmax()), top)
        sentences = [f"{name} are favourites for {goal}, at {chance}."]
        # Without the league's own format or a knockout, nothing says that the race has ended.
        if forecast.settled[top][leader] and (schedule.rules.on_file or schedule.rules.rounds):
            sentences = [f"{name} {'won' if schedule.ended else 'have won'} {goal}."]
        elif forecast.settled[top][leader]:
            sentences = [f"{name} hold {goal} on the results in this data."]
    if schedule.champion and top != "title":
        sentences.append(f"{team_name(league.sport, schedule.champion)} won the playoffs.")
    if "relegation" in prizes and schedule.regular_season_over and schedule.rules.on_file:
        sentences.append(f"Relegated: {listed(table.index[table['relegation'] == 1])}.")
    for prize in [prize for prize in ("playoffs", "relegation") if prize in prizes]:
        doubt = (table[prize] - 0.5).abs()
        if doubt.min() < 0.4:
            name, chance = named(doubt.idxmin(), prize)
            sentences.append(f"The closest call is {name}, at {chance} for {prizes[prize].phrase}.")
    return " ".join(sentences)


def _by_week(choice: SeasonChoice, shown: pd.Index) -> None:
    prize = choose_prize(choice.forecast())
    chances, label = choice.forecast_by_week()[prize].unstack()[shown], choice.forecast().prizes[prize].label
    moves = (chances.iloc[-1] - chances.iloc[0]).abs().sort_values(ascending=False)
    movers = sorted(map(str, moves.index), key=lambda team: team != controls.chosen_team())
    about = "At first, those whose chances have moved the most."
    teams = controls.several("Teams", "season_teams", sorted(movers), movers[:_MOST_LINES], help=about)
    chart = chances_by_week(chances[teams or movers[:1]], label, choice.league)
    choice.chart(chart, f"{label}: the chance as known each week")
    frame.download(chances.reset_index(), f"{prize}_by_week", "Download the weeks as CSV")

"""The controls and wording that the explorer's views share."""

from math import floor, isfinite, log10

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League, Metric, available_metrics, find_metric, numeric_columns, rate_name
from sportsreg_core.reversion import BAND, follow_season
from sportsreg_core.stats import Estimate
from sportsreg_ui import cache, controls, frame, text, wording
from sportsreg_ui.cache import cached, fitted

NO_PROPS = "A rate is not a forecast of a player's volume, so this prices no player props."
USUAL_WINDOW = 4
TRUE_LEVEL = {"talent": "True level", "low": f"{BAND:.0%} range, from", "high": f"{BAND:.0%} range, to"}
_RATE = "One column divided by another"
_DIRECTIONS = ("Higher", "Lower")
_USUAL_SEASONS = 12
_LONGEST_WINDOW = 20

metric_of = cached("Reading the metric")(find_metric)
followed = fitted("Following talent through the season")(follow_season)


def pick_window(league: League) -> int:
    """The games in a streak."""
    longest = min(_LONGEST_WINDOW, max(USUAL_WINDOW, league.season_games * 2 // 3))
    about = "How many recent games are averaged."
    return controls.slider("Games in the streak", "streak_games", 1, longest, USUAL_WINDOW, help=about)


def pick_seasons(league: League) -> League:
    """The league cut to a range of seasons."""
    about = "More seasons give narrower ranges; fewer keep to today's game. Playoffs are left out."
    first, last = controls.seasons("Seasons", "talent_seasons", _seasons(league), _USUAL_SEASONS, help=about)
    return cache.seasons(league, first, last)


def pick_season(league: League) -> int:
    """One season, by default the latest."""
    return controls.season("talent_season", _seasons(league))


def pick_metric(league: League, key: str = "metric", default: str | None = None) -> str:
    """The name of one metric."""
    labels = _metric_labels(league)
    # Players open on the sport's luckiest stat, such as three-point shooting.
    lucky = [name for name in wording.sport().lucky_stats if name in labels and league.position]
    default = default or next(iter(lucky), None)
    about = "A named metric, any column of the data, or a rate of your own."
    name = controls.choice("Metric", key, list(labels), default=default, name=labels.__getitem__, help=about)
    return _pick_rate(league) if name == _RATE else name


def pick_metrics(league: League, label: str, key: str, at_first: int, *, help: str) -> tuple[str, ...]:
    """The names of any number of metrics; so many are chosen `at_first`."""
    labels = _metric_labels(league)
    names = controls.several(label, key, [*labels], [*labels][:at_first], help=help, name=labels.__getitem__)
    return tuple(_pick_rate(league) if name == _RATE else name for name in names)


def pick_direction(league: League, name: str) -> int:
    """The metric's direction: 1 if high is good, -1 if low. The user may flip one that is not known."""
    metric = metric_of(league, name)
    if metric.direction == "known":
        return metric.better
    found, label = _DIRECTIONS[metric.better < 0], f"{metric.label}: better when"
    about = "This decides who is hot, and which side a fade backs."
    chosen = controls.switch(label, f"better_{name}", _DIRECTIONS, default=found, help=about)
    frame.note(
        f"{found} goes with winning in this data."
        if metric.direction == "learned"
        else f"{found} is a guess: this data has no scores that could tell."
    )
    return 1 if chosen == _DIRECTIONS[0] else -1


def in_sentence(label: str) -> str:
    """A label without its capital, unless that belongs to an abbreviation such as EPA."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def figure(value: float, metric: Metric, scale: float) -> str:
    """A metric's value, with the decimals that suit games that swing by about `scale`."""
    decimals = max(0, 1 - floor(log10(scale / 2))) if scale > 0 else 1
    return text.number(value, f",.{decimals}f") + ("%" if metric.unit == "%" else "")


def games(amount: float) -> str:
    """A number of games, with a decimal only if it is small."""
    return text.number(amount, ".1f" if amount < 10 else ",.0f")


def about(estimate: Estimate) -> str:
    """An estimate in words: "about 8.1 games", or "at least 28 games" where the interval has no upper end."""
    if isfinite(estimate.high):
        return f"about {games(estimate.value)} games"
    return f"at least {games(estimate.low)} games"


def a(window: int) -> str:
    """A streak's length with its article: "a 4-game" or "an 8-game"."""
    return f"{'an' if window in (8, 11, 18) else 'a'} {window}-game"


def _pick_rate(league: League) -> str:
    columns = numeric_columns(league)
    made = controls.choice("Made", "rate_made", columns, help="The top of the rate, such as completions.")
    about = "The bottom of the rate. A game with more attempts counts for more."
    attempts = controls.choice("Attempts", "rate_attempts", columns, default=columns[1], help=about)
    return rate_name(made, attempts)


@cached("Listing the metrics")
def _metric_labels(league: League) -> dict[str, str]:
    """By name. The URL holds the label, so no two may be the same."""
    names: dict[str, str] = {}
    for metric in available_metrics(league):
        names[f"{metric.label} (column)" if metric.label in names else metric.label] = metric.name
    if not names:
        raise MissingData("This page needs a figure for each team and game, such as its score.")
    if len(numeric_columns(league)) > 1:
        names[_RATE] = _RATE
    return {name: label for label, name in names.items()}


@cached("Listing the seasons")
def _seasons(league: League) -> list[int]:
    seasons = sorted(league.regular_season["season"].unique().tolist())
    if not seasons:
        raise MissingData("This page needs a regular season's games, and this data has none.")
    return seasons

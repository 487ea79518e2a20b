"""How the three margin models did on games that they were not fitted on."""

from sportsreg_core.games import League
from sportsreg_core.margins import Scorecard, scorecard_for
from sportsreg_core.stats import Estimate
from sportsreg_core.words import count
from sportsreg_ui import frame, headline, wording
from sportsreg_ui.cache import cached
from sportsreg_ui.charts import margins as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.margin_models import fitted_data, margin_model


@cached("Refitting before each season, to score the models")
def _scorecard(league: League) -> Scorecard:
    return scorecard_for(league)


def scores(league: League) -> None:
    card = _scorecard(league)
    ours, rival = card.scores.iloc[0], card.scores.iloc[1:].nsmallest(1, "log_loss").iloc[0]
    lead = Estimate(rival["behind"], rival["low"], rival["high"])
    verdict = lead.against_zero("beat", "lost to", "could not be told apart from")
    games = count(ours["games"], "game")
    frame.answer(
        f"On {games} that it had not seen, our model {verdict} the {rival['model'].lower()}, and "
        f"{card.checks_passed} of {len(card.checks)} checks fell inside the interval of what happened.",
        *(
            Stat(
                row["model"],
                f"{row['log_loss']:.3f}",
                f"log loss; CRPS {row['crps']:.3f}",
                "Lower is better.",
            )
            for _, row in card.scores.iterrows()
        ),
        headline.estimate("Our lead in log loss", lead, "+.3f"),
    )
    seasons = wording.season(ours["first"], ours["last"])
    frame.chart(
        charts.calibration(card.checks),
        fitted_data(league, margin_model(league)),
        alt="Each model's chances against what happened",
        subject=f"Scored on {seasons}, each forecast from earlier games",
    )
    names = {"check": "Check", "games": "Games", "happened": "Happened", "low": "95% low", "high": "95% high"}
    shown = card.checks.rename(columns=names)
    frame.table(shown, "margin_calibration", dict.fromkeys(shown.columns[2:], "percent"))

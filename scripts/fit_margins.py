"""Refits the NFL margin and total models in data/, with the frequencies shown beside them.

    python -m scripts.fit_margins games.csv

where games.csv is nflverse's (github.com/nflverse/nfldata, data/games.csv).
"""

import argparse
import json

import sportsreg_core as sr
from sportsreg_core.margins import stored, study
from sportsreg_core.margins.fit import fit_totals_on_games
from sportsreg_core.margins.model import MarginModel, TotalModel


def as_json(margins: MarginModel, totals: TotalModel) -> str:
    """The two models as the text of `stored.PARAMETERS`."""

    def common(model: MarginModel | TotalModel) -> dict[str, object]:
        return {
            "games": model.fitted_on.games,
            "seasons": model.fitted_on.seasons,
            "lowest": int(model.curve.outcomes[0]),
            "log_weights": model.curve.log_weights.round(5).tolist(),
            "slope": model.curve.slope.round(6).tolist(),
        }

    return json.dumps(
        {
            "margins": {"sd": round(margins.sd, 3), "key_numbers": margins.key_numbers, **common(margins)},
            "totals": common(totals),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", help="the path of nflverse's games.csv")
    league = sr.read_league(parser.parse_args().games)
    model = sr.fit_margins(league)
    by_spread, by_season = study.count_margins(league.games, league.sport, model.reach)
    totals = fit_totals_on_games(league.games, league.sport)

    stored.PARAMETERS.write_text(as_json(model, totals) + "\n", encoding="utf-8")
    by_spread.to_csv(study.BY_SPREAD, lineterminator="\n")
    by_season.to_csv(study.BY_SEASON, lineterminator="\n")
    print(f"Fitted on {model.fitted_on}.")


if __name__ == "__main__":
    main()

"""What saving would do to a league's games."""

from functools import partial

import pandas as pd

from sportsreg_core.games import League, team_name


def changed_games(before: League, after: League) -> pd.DataFrame:
    """A row for each game that is "added", "changed" or "lost": its `change`, `before` and `after` in words.

    `loses_result` marks a result that would be gone. A game keeps its two teams, and its day or its score.
    """
    old, new, pairs = _described(before), _described(after), []
    for same in (["teams", "day"], ["teams", "score"]):
        # Of several games that are alike, the first goes with the first.
        old, new = (each.assign(nth=each.groupby(same).cumcount()) for each in (old, new))
        pairs.append(old.merge(new, on=[*same, "nth"], suffixes=("", "_after")))
        old, new = old[~old["game"].isin(pairs[-1]["game"])], new[~new["game"].isin(pairs[-1]["game_after"])]
    games = pd.concat([*pairs, old, new.add_suffix("_after")], ignore_index=True)
    games = games[games["words"] != games["words_after"]]
    change = pd.Series("changed", games.index)
    change = change.mask(games["words"].isna(), "added").mask(games["words_after"].isna(), "lost")
    loses = games["played"].eq(True) & ~games["played_after"].eq(True)
    table = {"change": change, "before": games["words"], "after": games["words_after"], "loses_result": loses}
    return pd.DataFrame(table).sort_values("change", ascending=False, kind="stable")


def _described(league: League) -> pd.DataFrame:
    games = league.games.reset_index()
    in_full = partial(team_name, league.sport)
    home, away = (games[side].map(in_full).astype("str") for side in ("home", "away"))
    scored, allowed = (games[f"{side}_score"].fillna(games[f"{side}_awarded"]) for side in ("home", "away"))
    score = (_text(scored) + "-" + _text(allowed)).fillna("v")
    day = games["date"].dt.strftime("%Y-%m-%d").fillna("")
    words = day + " " + home + " " + score + " " + away
    for mark in ("playoff", "neutral", "forfeit"):
        words = words.mask(games[mark], words + f", {mark}")
    for name, lines in {"line": -games["market_margin"], **league.models.reset_index(drop=True)}.items():
        words += (f", {name} " + _text(lines)).fillna("")
    teams = home.where(home < away, away) + "|" + away.where(home < away, home)
    return games[["game"]].assign(teams=teams, day=day, score=score, played=scored.notna(), words=words)


def _text(numbers: "pd.Series[float]") -> "pd.Series[str]":
    return numbers.map(lambda number: f"{number + 0:.5g}", na_action="ignore").astype("str")

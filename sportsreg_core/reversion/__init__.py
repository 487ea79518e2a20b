"""Signal or luck: how much of a metric is talent, how soon that shows, and how long it lasts.

The model: `filter` follows talent, `likelihood` finds its parameters, `fit` prepares the games for that
and returns a `result`. `tracking` and `pregame` apply it to a league, from earlier slates only.

Streaks: `series` lays the games out for `textbook` and `shifts`.

The answers: `ranking`, `paths`, `team_season`, `fades` with `fade_bets`, and `form`.
"""

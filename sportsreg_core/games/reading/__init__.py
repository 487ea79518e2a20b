"""Reads whatever files people have into a League. read.py and build.py run these steps in order:

1. Bytes to a `Table` of text: files, headers, limits.
2. A role for each column: columns, with packed, forecasts and stats; layouts loads the synonyms.
3. A `Part`, with a row for each sighting of a game: rows, then parts, which gathers seasons, dates, setting,
   sides, names, scores, market and stats. All of them read text through cells.
4. Sightings to games: repeats within a table, matching between tables, and signs for the spreads.
5. Games to a `League`: merge and playoffs; or team_rows and standings where there are no games.

in_use turns a league back into a part, and cleaned writes one out. What the user can settle is in choices.
"""

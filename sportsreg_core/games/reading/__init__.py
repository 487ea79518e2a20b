"""Reads whatever files people have into a League. pipeline.py runs these stages in order:

1. tables/    bytes -> `TextTable`: text under headers
2. roles/     -> `Sheet`: a role for each column, or the reason for none
3. cells/     -> `TypedSheet`: the rows that are games, as numbers and dates
4. games/     -> `GameSet`: each game once, from the home side
5. checks.py  -> the games and quotes that pass `games.audit`
6. join/      -> one `GameSet` for all the files, and then the `League`

Each returns a value and records its notes, or raises a `Question` that `Choices` answer. A `Sheet` is a
`TextTable`, and a `TypedSheet` a `Sheet`, with more known of it. The stages share values.py (one cell's
text), vocabulary.py (data/layouts/), names.py (teams) and limits.py.
"""

from sportsreg_core.games.reading.choices import Choices, Question, with_choices
from sportsreg_core.games.reading.cleaned import cleaned_table
from sportsreg_core.games.reading.limits import MAX_ROWS
from sportsreg_core.games.reading.read import Reading, try_reading
from sportsreg_core.games.reading.roles.sheet import ROLES, Sheet, can_repeat

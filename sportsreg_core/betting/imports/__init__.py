"""Files of bets: trackers' exports, home-made sheets and the log's own CSV."""

from sportsreg_core.betting.imports.bet_files import ROLES, BetFile, MissingColumns, read_bets

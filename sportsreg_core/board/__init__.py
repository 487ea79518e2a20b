"""The end of the chain: one week of games, priced and staked."""

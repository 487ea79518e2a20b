"""Odds, and what a bet is worth at them: chances, expected value and stake."""

"""The chance of every final margin, given a line."""

"""The views of the margins page."""

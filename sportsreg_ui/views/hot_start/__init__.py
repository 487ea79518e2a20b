"""The views of the hot-start page."""

"""The views of the weekly board."""

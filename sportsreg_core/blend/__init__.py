"""Blending a model with the market, and judging out of sample whether it adds anything."""

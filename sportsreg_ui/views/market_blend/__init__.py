"""The views of the market blend tuner."""

"""The views of the EV calculator."""

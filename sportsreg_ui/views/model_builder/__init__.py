"""The views of the model builder."""

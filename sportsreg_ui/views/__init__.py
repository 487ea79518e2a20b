"""The views of each page: controls in, core results out to the frame."""

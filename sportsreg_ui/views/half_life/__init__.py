"""The views of the Half-life explorer, a file each."""

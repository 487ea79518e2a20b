"""Charts: each is a function from a core result to a Plotly figure."""

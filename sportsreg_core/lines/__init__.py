"""Models that make a line: team ratings, yards to points, and the models that users build."""

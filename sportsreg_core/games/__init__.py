"""The first link of the chain: games, from files, a download, the sample or a simulation."""

"""Ways to recover the communities, and the two oracles that they are measured against."""

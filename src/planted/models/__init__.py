"""The models: a file for each, with its parameters, its signal and how it is sampled."""

"""How close a labelling is to the truth."""

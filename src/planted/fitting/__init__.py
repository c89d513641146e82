"""Fitting a block model to a graph whose parameters are not known. `selection.select` is the way in."""

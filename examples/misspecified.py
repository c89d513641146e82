"""One of our estimators, told the wrong parameters."""

import planted


def believing(graph, model, rng, factor):
    """It takes the planted set to be `factor` times as dense as it is."""
    believed = model.replace(p=factor * model.p)
    return planted.recover(graph, believed, "spectral-one", seed=int(rng.integers(2**31)))

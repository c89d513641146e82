"""Success curves whose crossings are known, and a search run on coin flips from one."""

import math
from fractions import Fraction
from functools import cache

import numpy as np
from scipy import interpolate, optimize

from planted import SBM
from planted.theory import predicted_success
from planted.trials.search import search


def logistic(u):
    return 0.5 + 0.5 * math.tanh(u / 2)


def skewed(u):
    return math.exp(-math.exp(min(-u, 50)))


SMOOTH = {
    "logistic": logistic,
    "skewed": skewed,
    "skewed the other way": lambda u: 1 - skewed(-u),
    "normal": lambda u: 0.5 + 0.5 * math.erf(u),
    "heavy tails": lambda u: 0.5 + math.atan(u) / math.pi,
    "ramp": lambda u: min(max(0.5 + u, 0), 1),
    "from 0 to 0.8": lambda u: 0.8 * skewed(u),
}
STEPS = {
    "step from 0 to 1": lambda u: float(u >= 0),
    "step from 0.2 to 0.8": lambda u: 0.8 if u >= 0 else 0.2,
    "step from 0 to 0.65": lambda u: 0.65 if u >= 0 else 0.0,
    "step from 0.4 to 0.95": lambda u: 0.95 if u >= 0 else 0.4,
    "jump in a slope": lambda u: logistic(u + (0.6 if u >= 0 else -0.6)),
    "stairs": lambda u: logistic(math.floor(u) + 0.5),
    "kink": lambda u: logistic(u * (0.5 if u >= 0 else 1.5)),
}


def placed(name, crossing, slope, rate=0.5):
    """The shape, moved and stretched to cross `rate` here with this slope (a logistic's, for a step)."""
    shape = genie() if name == "genie" else (SMOOTH | STEPS)[name]
    root, own = 0.0, 0.25
    if name not in STEPS:
        root = optimize.brentq(lambda u: shape(u) - rate, -100, 100)
        own = (shape(root + 1e-6) - shape(root - 1e-6)) / 2e-6
    return lambda x: shape(root + (x - crossing) * slope / own)


def fewest_trials(slope, within, rate=0.5):
    """What a 95% interval would take if every trial sat on the crossing, and the slope were known."""
    return rate * (1 - rate) * (1.96 / (slope * within)) ** 2


def run(outcomes, low, high, within, most=10**6, rate=0.5, log=None, **options):
    """The search's result, where `outcomes(x, trials)` gives the outcomes of the first trials at x."""
    steps = search(*(Fraction(str(each)) for each in (low, high, rate, within)), most, **options)
    try:
        request = next(steps)
        while True:
            if log is not None:
                log.append(request)
            request = steps.send([outcomes(x, trials) for x, trials in request])
    except StopIteration as stop:
        return stop.value


def flips(chance, seed, undecided=lambda x: 0.0):
    """Outcomes with this chance of success, of which a share is hidden as undecided."""
    rng, drawn = np.random.default_rng(seed), {}

    def outcomes(x, trials):
        old = drawn.get(x, np.empty(0, np.int8))
        won, hidden = rng.random((2, max(trials - old.size, 0)))
        new = np.where(hidden < undecided(float(x)), 2, won < chance(float(x)))
        drawn[x] = np.append(old, new.astype(np.int8))
        return drawn[x][:trials]

    return outcomes


@cache
def genie():
    """The genie's chance on two equal communities of 1000 vertices in all, against the signal."""
    signals = np.linspace(0.2, 3, 113)
    models = (SBM(n=1000, rho=0.5, a1=a, a2=a, b=2) for a in (math.sqrt(2) + np.sqrt(2 * signals)) ** 2)
    curve = interpolate.PchipInterpolator(signals, list(map(predicted_success, models)))
    return lambda u: float(curve(min(max(u + 0.8, 0.2), 3)))


def searches(name, fewest, count, rate=0.5):
    """For each of some searches: whether it covered, its trials over the fewest possible, and its points.

    Crossings, slopes and directions are random. Every other search starts from a guess that is off.
    """
    rng, rows = np.random.default_rng([fewest, *name.encode()]), []
    for number in range(count):
        centre, slope = rng.uniform(0.7, 2), rng.uniform(2, 8) * 4 * rate * (1 - rate)
        within = math.sqrt(fewest_trials(slope, 1, rate) / fewest)
        outcomes = flips(placed(name, centre, slope * rng.choice([-1, 1]), rate), rng.integers(2**32))
        start = centre + rng.normal(0, 0.2) if number % 2 else None
        result = run(outcomes, 0.3, 3, within, 100 * fewest, rate, start=start)
        rows.append((result.ci_low <= centre <= result.ci_high, result.trials / fewest, len(result.visited)))
    return rows

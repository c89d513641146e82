"""From the tails of a score to the chance that it misclassifies no vertex."""

import math
from typing import NamedTuple

import numpy as np

from planted.arrays import Floats

SIDES = np.array([[-1.0], [1.0]])  # the first community errs below the threshold, the second above it

_SHIFTS = np.linspace(-4, 4, 17)[:, None, None]  # a standard normal variable
_LOG_WEIGHTS = -(_SHIFTS[:, 0] ** 2) / 2 - np.logaddexp.reduce(-(_SHIFTS[:, 0] ** 2) / 2)
_GUMBEL = np.log(-np.log((np.arange(256) + 0.5) / 256))[:, None]


class Tails(NamedTuple):
    """The lower tail of the score in the first community and its upper tail in the second, per candidate."""

    members: Floats  # (2, 1) the sizes of the two
    threshold: Floats  # (B,)
    exponents: Floats  # (2, B) a vertex is on the wrong side with probability about e^(−exponent)
    tilts: Floats  # (2, B) the logarithmic slope of each tail, in modulus
    variances: Floats  # (2, B) of the tilted laws
    drift: Floats  # (B,) the standard deviation of a shift that the scores of one graph share

    def log_errors(self) -> Floats:
        """log(−log P(no vertex crosses the threshold)): without drift, log E(crossings)."""
        if not self.drift.any():
            return np.asarray(np.logaddexp(*self._log_crossing(0)))
        logs = np.logaddexp(*self._log_crossing(SIDES * _SHIFTS * self.drift).swapaxes(0, 1))
        # Either form is accurate at one end: few errors or many.
        few = _log_mean(np.minimum(logs, np.log(-np.expm1(-np.exp(np.maximum(logs, -30))))))
        many = np.log(np.maximum(-_log_mean(-np.exp(logs)), 1e-300))
        return np.where(few < -15, few, many)

    def success(self, planted: bool) -> Floats:
        """The chance of no error. In a planted set, the least score need only beat the greatest outside."""
        if not planted:
            return np.asarray(np.exp(-np.exp(self.log_errors())))
        inside, outside = self._log_crossing(0)
        # The mean number of scores below the least one inside is an exponential variable.
        above = outside - self.tilts[1] / self.tilts[0] * (_GUMBEL - inside)
        return np.asarray(np.exp(-np.exp(np.minimum(above, 10))).mean(axis=0))

    def _log_crossing(self, nearer: Floats | float) -> Floats:
        """The log of the mean number on the wrong side, once the scores have moved `nearer` the threshold."""
        deviations = np.sqrt(self.variances)
        x = self.tilts * deviations
        moved = np.maximum(x - nearer / deviations, 0)
        mills = math.sqrt(2 / math.pi) / (moved + np.sqrt(moved * moved + 8 / math.pi))  # Bahadur and Rao
        return np.asarray(
            np.log(self.members * mills) - np.maximum(self.exponents + (moved**2 - x * x) / 2, 0)
        )


def _log_mean(logs: Floats) -> Floats:
    terms = logs + _LOG_WEIGHTS
    top = terms.max(axis=0)
    return np.asarray(top + np.log(np.exp(terms - top).sum(axis=0)))

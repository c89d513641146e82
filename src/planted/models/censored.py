"""Block models whose pairs are revealed only now and then, at random or by their status."""

import math
from fractions import Fraction
from typing import Any, Self

from planted.models import checks
from planted.models.block import BlockModel
from planted.models.declared import Declared
from planted.models.numbers import Parameter, exact, nine_digits
from planted.models.solving import Solvable

BY_STATUS = {
    "t_present": Declared("A present pair is revealed with probability t_present·log n/n.", replaces=("t",)),
    "t_absent": Declared("An absent pair is revealed with probability t_absent·log n/n.", replaces=("t",)),
}
EITHER_RATE = tuple(Solvable((name,), span=checks.positive_rates, power=None) for name in BY_STATUS)


class CensoredModel(BlockModel):
    """It takes `t`, or `t_present` and `t_absent`. Equal values of those two are the same model as `t`."""

    censored = True
    #: NaN where the other two differ.
    t: float
    t_present: float
    t_absent: float

    def set_revealed(
        self, n: int, t: Any, t_present: Any, t_absent: Any, *, zero: bool
    ) -> dict[str, Fraction]:
        """Set the rates and their chances, and return the parameters. `zero` allows one of two to be 0."""
        if t is None and exact(t_present, "t_present") == exact(t_absent, "t_absent"):
            t = checks.rate(t_present, "t_present", zero=True)
        given = {"t_present": t_present, "t_absent": t_absent} if t is None else {"t": t}
        rates = {name: checks.rate(value, name, zero=zero or name == "t") for name, value in given.items()}
        values, chances = zip(
            *((float(x), checks.scaled(x, name, n, "α")) for name, x in rates.items()), strict=True
        )
        self.t_present, self.t_absent, self.revealed = values[0], values[-1], (chances[0], chances[-1])
        self.t = math.nan if t is None else values[0]
        if t is None:
            self.formula = "signal = 1"  # the papers' formulas are in t
        return rates

    def at_random(self) -> Self:
        """The model that one would fit to these graphs, believing that pairs are censored at random.

        Returns:
            A model with as many pairs revealed, and with each edge probability replaced by the chance that a
            revealed pair is present. If pairs are censored at random already, this very model.

        >>> import planted
        >>> planted.CPDS(n=1000, rho=0.5, t_present=30, t_absent=10, p=0.5, q=0.25).at_random()
        CPDS(n=1000, rho=0.5, t=16.25, p=0.75, q=0.5)
        """
        if "t" in self.parameters:
            return self
        present, absent = self.exact("t_present"), self.exact("t_absent")

        def seen(p: Parameter) -> Any:
            if isinstance(p, tuple):
                return tuple(map(seen, p))
            assert isinstance(p, Fraction)
            return p if p in (0, 1) else present * p / (present * p + absent * (1 - p))

        edges = float(self.sizes @ self.P @ self.sizes) / self.n**2
        t = min(nine_digits(self.t_present * edges + self.t_absent * (1 - edges)), max(present, absent))
        probabilities = {
            name: seen(p) for name, p in self.parameters.items() if name not in ("n", "rho", *BY_STATUS)
        }
        return type(self)(n=self.n, rho=self.parameters["rho"], t=t, **probabilities)


def rates(t: float = math.nan, **by_status: float) -> tuple[float, float, float]:
    """From the parameters of either form: the larger rate, then t_present and t_absent as shares of it."""
    present, absent = (by_status.get(name, t) for name in BY_STATUS)
    t = max(present, absent)
    return (t, present / t, absent / t) if t else (0, 1, 1)

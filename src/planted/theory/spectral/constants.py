"""The constants of a spectral algorithm, as the theory hands them to the one procedure that runs them all."""

from dataclasses import dataclass

from planted.arrays import Floats


@dataclass(frozen=True)
class Encoding:
    """One matrix, `present`·(present pairs) + `absent`·(absent pairs), and the eigenvectors taken from it.

    A(y) has weights (1, −y); the limit y = ∞ has (0, −1). The procedure takes as many eigenvectors from
    the top of the spectrum as there are positive λ*, and as many from the bottom as there are negative ones.
    """

    present: float
    absent: float
    eigenvalues: Floats  # (m,) every λ* that is not zero, in decreasing order
    eigenvectors: Floats  # (m, k) the value of each unit u* on a vertex of each community
    coefficients: Floats  # (m, scores) the weight of each observed unit eigenvector; 0 leaves it out


@dataclass(frozen=True)
class Plan:
    """Two communities have one score: community 0 is its K largest (planted) or those above `threshold`.

    With k ≥ 3 there is a score per community, and a vertex takes the i of highest score_i − threshold_i.
    A plan with no encodings means that there is no signal, and the labelling is random.
    """

    encodings: tuple[Encoding, ...]
    threshold: Floats  # (scores,)
    constants: dict[str, float]  # what summary.csv reports

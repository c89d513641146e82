"""The estimators that a study can name: where each is built, its options, and where it applies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec

from planted.errors import InputError
from planted.models import BlockModel, checks
from planted.models.numbers import exact
from planted.study.limits import MAX_SDP_N

OptionReader = Callable[[object, str], int | float]


def _encoding(value: object, name: str) -> float:
    if not 0 <= (y := exact(value, name)) <= 10**6:
        raise InputError(f"{name} must lie between 0 and 1e6, not {float(y):g}")
    return float(y)


def _chance(value: object, name: str) -> float:
    return float(checks.probability(value, name, ends=True))


def _count(value: object, name: str) -> int:
    number = exact(value, name)
    if number.denominator != 1 or not 1 <= number <= 100_000:
        raise InputError(f"{name} must be a whole number from 1 to 100,000, not {value}")
    return int(number)


@dataclass(frozen=True)
class Listing:
    """`module`.`function`(model, **options) builds the estimator. Nothing here imports it."""

    module: str
    function: str
    models: tuple[str, ...] = ("pds", "cpds", "csbm", "sbm")
    options: Mapping[str, OptionReader] = field(default_factory=dict)
    two_communities: bool = False
    oracle: bool = False  # it is handed the truth to label with


_ONE = {"y": _encoding, "max_iterations": _count}
_TWO = {"y1": _encoding, "y2": _encoding, "max_iterations": _count}
_IN = "planted.estimators."

CATALOGUE = {
    "spectral-one": Listing(_IN + "spectral.procedure", "spectral_one", options=_ONE, two_communities=True),
    "spectral-two": Listing(_IN + "spectral.procedure", "spectral_two", ("cpds", "csbm"), _TWO),
    "tuned-one": Listing(_IN + "spectral.procedure", "tuned_one", ("csbm",), _ONE, two_communities=True),
    "tuned-two": Listing(_IN + "spectral.procedure", "tuned_two", ("csbm",), _TWO, two_communities=True),
    "spectral-reduced": Listing(
        _IN + "spectral.reduced", "spectral_reduced", ("cpds",), {"alpha": _chance, "max_iterations": _count}
    ),
    "degree": Listing(_IN + "degree", "degree"),
    "polished": Listing(_IN + "polished", "polished"),
    "genie": Listing(_IN + "genie", "genie", oracle=True),
    "mle": Listing(_IN + "mle", "mle", two_communities=True),
    "sdp": Listing(_IN + "sdp", "sdp", ("pds", "cpds")),
    "sdp-exact": Listing(_IN + "sdp", "sdp_exact", ("pds", "cpds")),
}


def check_applies(name: str, options: Mapping[str, object], model: BlockModel) -> None:
    """Refuse, with the reason, an estimator that cannot run on this model with these options."""
    listing = CATALOGUE[name]
    if model.name not in listing.models:
        raise InputError(f"{name} is defined for {' and '.join(listing.models)} only, not for {model.name}")
    if listing.two_communities and model.k > 2:
        raise InputError(f"{name} is defined for two communities only, not for {model.k}")
    if listing.module == _IN + "sdp":
        if model.n > MAX_SDP_N:
            raise InputError(
                f"{name} solves for an n×n matrix, so its limit is n={MAX_SDP_N}, not {model.n:,}"
            )
        if find_spec("cvxpy") is None:
            raise InputError(f"{name} needs CVXPY: install planted's sdp extra, or `pip install cvxpy`")
    if "y" in options and not model.censored:
        raise InputError(f"{name} has no option y on {model.name}: y weighs absent against censored pairs")
    if "alpha" in options and exact(options["alpha"]) < model.alpha:
        raise InputError(
            f"{name} can only reveal more pairs, so alpha={options['alpha']} must be at least "
            f"the model's α, which is {model.alpha:.6g} at n={model.n}"
        )

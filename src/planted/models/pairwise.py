"""Models whose pairs are independent given the labels, and what the built-in estimators ask of them."""

import math
from abc import abstractmethod
from functools import cached_property

from planted.arrays import Floats
from planted.graphs.graph import Graph
from planted.models.base import Model, Threshold
from planted.theory import margins
from planted.theory.genie.prediction import predicted_failure, predicted_success
from planted.theory.pairs import PairLaws

HOPELESS = 0.99  # where the genie fails this often, so does every estimator, whatever far rivals there are


class PairwiseModel(Model):
    """A model that offers its likelihood, and so has a genie, `degree`, `polished` and `spectral-one`."""

    @property
    @abstractmethod
    def weights(self) -> Floats:
        """(3, k, k): what a pair adds to the log-likelihood if present, if absent, and always.

        In a weighted graph the first multiplies the pair's entry. With a planted set, only the [0, 0]
        weights are not zero, and any positive multiple will do.
        """

    @property
    @abstractmethod
    def least_weight(self) -> float:
        """The least that one pair inside a planted set can add."""

    @abstractmethod
    def degree_scores(self, graph: Graph) -> Floats:
        """(k, n): the log-likelihood of each vertex's totals in each community, up to a constant."""

    @property
    @abstractmethod
    def pair_laws(self) -> PairLaws:
        """The laws of a pair inside a planted set and elsewhere."""

    @property
    @abstractmethod
    def genie_failure(self) -> float:
        """The genie's chance of misplacing some vertex, or NaN if that is too costly to compute."""

    def prediction(self) -> float:
        """The genie's chance of exact recovery at this n, which is close to the MLE's.

        Returns:
            The chance. It is NaN where sets far from the planted one are expected to be as likely, since the
            genie then succeeds though no estimator can; and for over six communities that are not all alike.

        >>> import planted
        >>> [round(planted.CPDS(n=1000, K=K, alpha=1, p=1, q=0.5).prediction(), 3) for K in (13, 20)]
        [nan, 0.999]
        """
        return predicted_success(self) if self._genie_speaks_for_all else math.nan

    def predicted_failure(self) -> float:
        """1 − `prediction()`, to six significant digits however small it is."""
        return predicted_failure(self) if self._genie_speaks_for_all else math.nan

    @cached_property
    def _genie_speaks_for_all(self) -> bool:
        return not self.planted or _first_moment(self) > 1 or self.genie_failure > HOPELESS

    def thresholds(self) -> list[Threshold]:
        """The analytic lines that apply to this model.

        Returns:
            A `Threshold` for each. Its `margin(model)` is above 1 on the easy side of the line.

        >>> import planted
        >>> clique = planted.CPDS(n=10_000, K=100, alpha=1, p=1, q=0.5)
        >>> {line.name: round(line.margin(clique), 2) for line in clique.thresholds()}
        {'small-set': 7.53, 'first-moment': 6.16, 'eigenvector': 1.0, 'message-passing': 2.72}
        """
        if not self.planted:
            return super().thresholds()
        lines = [Threshold("threshold", f"threshold, {self.formula}", _large_set), *_PLANTED_LINES]
        return [line for line in lines if not math.isnan(line.margin(self))]


def _first_moment(model: PairwiseModel) -> float:
    return margins.first_moment(model.n, model.K, model.pair_laws)


def _is_small(model: PairwiseModel) -> bool:
    return margins.is_small(model.n, model.K)


def _unless_rivalled(model: PairwiseModel, genie: float) -> float:
    """The genie's failure is everyone's, but its success is the MLE's only without far rivals."""
    return genie if genie <= 1 or _first_moment(model) > 1 else math.nan


def _large_set(model: PairwiseModel) -> float:
    return math.nan if _is_small(model) else _unless_rivalled(model, model.signal)


def _small_set(model: PairwiseModel) -> float:
    if not _is_small(model):
        return math.nan
    return _unless_rivalled(model, margins.small_set(model.n, model.K, model.pair_laws))


def _rivals(model: PairwiseModel) -> float:
    """For a large set the line matters only where it lies beyond the threshold, which is rare."""
    margin = _first_moment(model)
    return margin if _is_small(model) or model.signal > max(margin, 1) else math.nan


def _eigenvector(model: PairwiseModel) -> float:
    return margins.top_eigenvector(model.n, model.K, model.pair_laws) if _is_small(model) else math.nan


def _messages(model: PairwiseModel) -> float:
    return margins.message_passing(model.n, model.K, model.pair_laws) if _is_small(model) else math.nan


_PLANTED_LINES = (
    Threshold("small-set", "threshold for a small set", _small_set),
    Threshold("first-moment", "first moment", _rivals, recovery="both"),
    Threshold(
        "eigenvector", r"top eigenvector, $K\sqrt{\mathrm{snr}}=\sqrt{n}$", _eigenvector, "both", "some"
    ),
    Threshold(
        "message-passing", r"message passing, $K\sqrt{\mathrm{snr}}=\sqrt{n/e}$", _messages, "both", "some"
    ),
)

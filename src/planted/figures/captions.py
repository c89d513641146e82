"""How to read each kind of figure. What a particular figure shows is computed, in `findings`."""

from collections.abc import Collection

import pandas as pd

from planted.figures.diagrams import NOISE_LABEL

ERRORS = (
    "The mean number of misclassified vertices, on an axis that is logarithmic except next to 0. The means "
    "have no intervals, and one gross failure can dominate one. A verdict has no labelling, and is left out."
)
DIFFERENCE = (
    "The difference between two success rates on the same graphs, with Tango's 95% interval for paired "
    "trials. Each interval holds for its own cell, so about one in twenty will miss. Undecided trials widen "
    "it."
)
SCALING = (
    "The signal at which half of the trials succeed, from a binomial fit of 2^(−exp(−β(signal − m))) at "
    "each n, with the 95% profile-likelihood interval of m; it covers both ends of a bracket. The dashed "
    "line is the prediction for the genie, which needs no simulation."
)
TIME = (
    "The median time of an estimator on one graph, with bars from the 10th to the 90th percentile. Sampling "
    "is not counted, and work that estimators share is charged to each. Times depend on the machine and its "
    "load."
)
UNCENSORED = (
    "With t·p = a and t·q = b held fixed, the censored model's divergence tends to the uncensored one's. "
    "Revealing more pairs only hides which of them could have been edges, so recovery gets harder."
)

_PREDICTION = (
    "the prediction for this n, which treats the scores of a genie (told all other labels) as independent"
)


def diagram(rows: pd.DataFrame, labels: Collection[str], *, with_theory: bool) -> str:
    text = ""
    if with_theory:
        text += (
            "The theory's panel is green where exact recovery is possible as n grows, and blue where it is "
            "not; its boundary, signal 1, is the solid black curve. "
        )
    text += (
        "An estimator's panel shows its measured rate of exact recovery in each cell. The white line is "
        "where that passes 50%, interpolated linearly between cells. "
    )
    if any(label.startswith("predicted 50%") for label in labels):
        text += f"The dashed orange line is the same for {_PREDICTION}. "
    if NOISE_LABEL in labels:
        text += (
            "In hatched cells the genie is predicted to succeed but that spectral algorithm to fail, "
            "because of the noise in its eigenvectors: a rough prediction, of terms that vanish as n grows. "
        )
    if rows["undecided"].any():
        text += "A cell with undecided trials is split, to show both ends of its bracket. "
    return text + _methods(rows)


def curves(rows: pd.DataFrame, labels: Collection[str]) -> str:
    text = "The measured rate of exact recovery, with 95% Clopper–Pearson intervals. "
    if any(label.startswith("predicted (genie") for label in labels):
        text += f"Dashed lines are {_PREDICTION}. "
    if any(label.startswith(("threshold, ", "one matrix, ")) for label in labels):
        text += "Vertical lines are thresholds as n grows; at finite n a transition can lie on either side. "
    if rows["undecided"].any():
        text += "Filled points count undecided trials as failures, and hollow ones as successes. "
    return text + _methods(rows)


def _methods(rows: pd.DataFrame) -> str:
    notes = {
        "mle": "For mle, each success and each failure is proved; other trials are undecided.",
        "genie": "The genie is an oracle, not an algorithm: it labels each vertex knowing all the others.",
    }
    return " ".join(note for method, note in notes.items() if (rows["method"] == method).any())

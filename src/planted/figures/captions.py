"""How to read each kind of figure. What a particular figure shows is computed, in `findings`."""

from collections.abc import Collection

import pandas as pd

from planted.figures import diagrams, lines
from planted.figures.table import MARKED_LOSS
from planted.figures.thresholds import ONE_MATRIX_LABEL

ERRORS = (
    "The mean number of misclassified vertices, on an axis that is logarithmic except next to 0. The means "
    "have no intervals, and one gross failure can dominate one. Trials without a labelling, such as "
    "verdicts, are left out."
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
    "The edges stay as they are while the counts of absent pairs grow noisier, so recovery gets harder."
)

_PREDICTION = (
    "the prediction for this n, which treats the scores of a genie (told all other labels) as independent"
)
_METHODS = {
    "mle": "For the MLE, each success and each failure is proved; other trials are undecided.",
    "genie": "The genie is an oracle, not an algorithm: it labels each vertex knowing all the others.",
}


def diagram(rows: pd.DataFrame, labels: Collection[str], *, with_theory: bool) -> str:
    parts = []
    if with_theory:
        parts.append(
            "The theory's panel is green where exact recovery is possible as n grows, and blue where it is "
            "not."
        )
    if any(label.startswith("threshold, ") for label in labels):
        parts.append("The solid black curve is that boundary, signal 1.")
    if ONE_MATRIX_LABEL in labels:
        parts.append("The dash-dotted curve is the threshold of the best algorithm on one matrix.")
    parts.append("An estimator's panel shows its measured rate of exact recovery in each cell.")
    if diagrams.MEASURED in labels:
        parts.append("The white line is where that passes 50%, interpolated linearly between cells.")
    if diagrams.PREDICTED in labels:
        parts.append(f"The dashed orange line is the 50% line of {_PREDICTION}.")
    if diagrams.NOISE in labels:
        parts.append(
            f"Diamonds mark the cells in which a spectral algorithm is predicted to trail the genie by over "
            f"{MARKED_LOSS:g}, because of the noise in its eigenvectors: a rough prediction, of terms that "
            f"vanish as n grows. {_other_losses(rows)}"
        )
    if diagrams.SPLIT in labels:
        parts.append("A cell with undecided trials is split, to show both ends of its bracket.")
    if diagrams.UPPER in labels:
        parts.append("The solid white line follows the lower ends, and the dotted one the upper.")
    if diagrams.BLANK in labels:
        parts.append("Blank cells were not simulated.")
    return _joined(parts, rows)


def curves(rows: pd.DataFrame, labels: Collection[str]) -> str:
    parts = ["The measured rate of exact recovery, with 95% Clopper–Pearson intervals."]
    if lines.GENIE in labels:
        parts.append(f"Dashes are {_PREDICTION}.")
    if lines.PLAN in labels:
        parts.append(
            "Dotted lines are a rougher prediction for each spectral algorithm, which loses to the genie by "
            f"the noise in its eigenvectors. {_other_losses(rows)}"
        )
    if any(label.startswith(("threshold, ", ONE_MATRIX_LABEL)) for label in labels):
        parts.append(
            "Vertical lines are thresholds as n grows; at finite n a transition can lie on either side."
        )
    if rows["undecided"].any():
        parts.append("Filled points count undecided trials as failures, and hollow ones as successes.")
    return _joined(parts, rows)


def _other_losses(rows: pd.DataFrame) -> str:
    methods, parts = set(rows["method"]), []
    if "spectral-reduced" in methods:
        parts.append("For spectral-reduced, the loss includes the information that it discards.")
    if "p1" in rows and methods & {"spectral-one", "tuned-one"}:
        parts.append("With one matrix, the loss includes the part that remains as n grows.")
    return " ".join(parts)


def _joined(parts: list[str], rows: pd.DataFrame) -> str:
    notes = [note for method, note in _METHODS.items() if (rows["method"] == method).any()]
    return " ".join(part.strip() for part in parts + notes)

"""A fit in plain sentences, for the terminal and the report."""

from collections.abc import Mapping
from typing import Any

Facts = Mapping[str, Any]

_TIES = {
    "flat": "is the same for all communities",
    "tied": "has one value inside communities and one between them",
    "inside": "has a value inside each community, and one between them all",
    "free": "has its own value for each two communities",
}


def describe(facts: Facts) -> dict[str, str]:
    """Sentences by topic, from the facts of fit.json."""
    said = {"found": _found(facts), "model": _model(facts)}
    if facts["structured"]:
        said |= {"signal": _signal(facts), "errors": _errors(facts), "trust": _trust(facts)}
    if count := facts["left_out"]:
        said["left_out"] = (
            f"{count:,} {'vertex has' if count == 1 else 'vertices have'} no pair, or only pairs in a tiny "
            "component. Such a vertex is given the communities' shares as its probabilities, and so is "
            "listed in the largest."
        )
    return said


def _found(facts: Facts) -> str:
    k, sizes = facts["k"], [size for size in facts["sizes"] if size]
    if k == 1 and facts["k_given"]:
        return "All vertices are in one community, as was asked."
    if k == 1:
        return "No structure was found: no division into communities explains the graph better than chance."
    if not facts["structured"]:
        return (
            f"No structure was found: {k} communities explain the graph no better than one. "
            "Do not rely on these labels or their probabilities."
        )
    *larger, last = (f"{size:,}" for size in sizes)
    listed = (
        f"{last} to {larger[0]}"
        if len(sizes) > 6
        else f"{', '.join(larger)} and {last}".removeprefix(" and ")
    )
    start = f"Fitted the {k} communities asked for" if facts["k_given"] else f"Found {k} communities"
    empty = f" No vertex is likeliest to be in {k - len(sizes)} of them." if len(sizes) < k else ""
    return f"{start}, of {listed} vertices.{empty}"


def _model(facts: Facts) -> str:
    pairs, answers = facts["ties"]["pairs"], facts["ties"]["answers"]
    said = []
    if answers:
        said.append(f"In the fitted model, the chance that an answer says “present” {_TIES[answers]}.")
    if not pairs:
        said.append("Which pairs were observed is not used as evidence.")
    else:
        subject = (
            "The rate at which pairs are observed" if answers else "In the fitted model, the rate of edges"
        )
        corrected = ", once each vertex's degree is allowed for" if facts["degree_corrected"] else ""
        said.append(f"{subject} {_TIES[pairs]}{corrected}.")
    if facts["unclear_vertices"]:
        said.append("Some vertices get less clear answers than others, which their probabilities allow for.")
    if facts["consistency"]:
        worth = 2 / (1 + facts["consistency"])
        said.append(f"Answers about one pair tend to agree, so two of them count as {worth:.2f}.")
    return " ".join(said)


def _signal(facts: Facts) -> str:
    signal = facts["signal"]
    if signal is None:
        return "There is no signal to give, with only one community that has vertices."
    said = f"The fitted signal is {signal:.2f}. That is " + (
        "above the threshold of 1, past which a large graph can be labelled with no error."
        if signal >= 1
        else "below the threshold of 1, so in a large graph any method would make some errors."
    )
    if (even := facts["even_signal"]) > signal + 0.01:
        said += f" It would be {even:.2f} if the pairs were spread evenly over the vertices."
    return said


def _errors(facts: Facts) -> str:
    guessed = facts["left_out"] * (1 - max(facts["shares"]))
    expected, among = facts["expected_errors"] - guessed, facts["n"] - facts["left_out"]
    said = f"If the model is right, {_about(expected)} of the {among:,} fitted vertices are misclassified"
    return f"{said}, and {_about(guessed)} of the others." if guessed else f"{said}."


def _about(count: float) -> str:
    return "under 0.1" if count < 0.1 else f"about {count:.1f}" if count < 10 else f"about {count:,.0f}"


def _trust(facts: Facts) -> str:
    check = facts["check"]
    if check["fits"]:
        return (
            "Vertices differ from their communities no more than in graphs simulated from the fit. The "
            "probabilities still assume the model: a vertex that consistently looks like another community "
            "is placed there with confidence."
        )
    return (
        f"The model fits badly: vertices differ from their communities {check['excess']:.1f} times as much "
        "as in graphs simulated from the fit. So the probabilities are too confident, and there are probably "
        "more errors than expected. Use them to rank the vertices, not as chances."
    )

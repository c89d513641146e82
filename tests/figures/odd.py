"""Odd studies, from a seed. Many are invalid on purpose: `planted check` is to say which."""

import json
import random

from planted.figures.study import kinds

THREE = {"shares": ["1/3", "1/3", "1/3"]}
MATRICES = [[[9, 1, 1], [1, 9, 1], [1, 1, 9]], [[14, 1, 2], [1, 14, 1], [2, 1, 14]]]
#: For each model, the values that each parameter may take, and what a search may be on.
MODELS = [
    ("pds", {"n": [60, 90, 150], "rho": ["1/3", 0.5], "a": [0, 6, 14], "b": [0, 1, 2]}, "a"),
    ("pds", {"n": [60, 90, 150], "K": [20, 30], "signal": [0.2, 0.6, 1], "b": [0.5, 1]}, "signal"),
    ("pds", {"n": [80, 120], "K": ["c*sqrt(n)"], "a": [8, 14, "6*b"], "b": [1, 2]}, "a"),
    ("cpds", {"n": [60, 100], "rho": [0.25, 0.5], "alpha": [0.5, 1], "p": [0.6, 0.8, 1], "q": [0, 0.3]}, "p"),
    ("cpds", {"n": [100], "rho": [0.25], "t": [8, 12, 20], "p": ["8/t"], "q": ["1/t"]}, "t"),
    (
        "csbm",
        {"n": [80, 120], "rho": [0.4, 0.5], "t": [3, 9, 15], "p1": [0.7, 0.9], "p2": [0.8, "p1"], "q": [0.1]},
        "t",
    ),
    ("sbm", {"n": [90, 120], "rho": [THREE], "Q": MATRICES}, "n"),
    ("sbm", {"n": [90, 120], "rho": [0.5], "Q": [[[9, 1], [1, 9]], [[5, 1], [1, 14]]]}, "n"),
    ("submatrix", {"n": [40, 60], "rho": [0.25, 0.5], "mu": [0.2, 1, 3]}, "mu"),
    ({"use": "mine.py:sample", "k": 2}, {"n": [30, 50], "gap": [0.1, 0.3, 0.5], "t": [1, 2]}, "gap"),
]
OPTIONS = {
    "mode": [["1", "2"], ["", "x y"], ["a'b", "$c$"]],
    "method": [["x", "y"], "z"],
    "t": [[1, 2], [2, 3, 40]],
    "alpha": [[0.5, 1]],
    "b": [[0.1, 1 / 3]],
    "flag": [[True, False]],
}
SAMPLE = """

def sample(rng, n, gap, t):
    labels = np.arange(n) % 2
    edges = np.triu(rng.random((n, n)) < 0.5 + gap * np.where(labels[:, None] == labels, 1, -1), 1)
    return (edges | edges.T).astype(int), labels


def agreement(labels, truth):
    return float(np.mean(labels == truth))
"""


def odd_study(seed):
    """A study's text. It has no `figures` key: `odd_figure` gives entries to try."""
    rng = random.Random(seed)
    model, choices, searched = rng.choice(MODELS)
    study = {"model": model, "trials": 3, "parameters": []}
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        swept = rng.sample(list(choices), rng.choice([0, 1, 1, 2, 2, 3]))
        grid = {name: values if name in swept else rng.choice(values) for name, values in choices.items()}
        if rng.random() < 0.25:
            ends = [x for x in choices[searched] if not isinstance(x, str)]
            grid[searched] = {
                "find": rng.choice([0.5, 0.8]),
                "from": ends[0],
                "to": ends[-1],
                "within": ends[-1] / 5,
            }
            study["trials"] = 40
        study["parameters"].append(grid)
    if "c*" in json.dumps(choices):
        study["variables"] = {"c": rng.choice([2, [1, 2, 3]])}
    ours = ["genie", "polished" if model in ("sbm", "submatrix") else "mle", "degree"]
    study["estimators"] = rng.sample(ours, 0 if isinstance(model, dict) else rng.choice([0, 1, 2]))
    for function in rng.sample(["first", "second", "guess"], rng.choice([1, 2]) - bool(study["estimators"])):
        options = {
            name: rng.choice(OPTIONS[name]) for name in rng.sample(list(OPTIONS), rng.choice([0, 1, 1, 2]))
        }
        label = rng.choice([function, f"{function}'s $HOME", f"<i>{function}, é", f"{ord(function[0])}"])
        study["estimators"].append({"use": f"mine.py:{function}", "label": label, **options})
    if rng.random() < 0.4:
        study["metrics"] = [rng.choice(["ari", {"use": "mine.py:agreement"}])]
    if rng.random() < 0.2 and "mle" not in study["estimators"]:
        study["success"] = {"errors": "0.05*n"}
    if rng.random() < 0.15 and study["trials"] == 3:
        study["trials"] = {"failures": 2, "max": 6}
    return study


def odd_figure(rng, study, kind):
    """An entry of `figures` with some of the kind's keys, at random."""
    labels = [each if isinstance(each, str) else each["label"] for each in study["estimators"]]
    names = [*study["parameters"][0], "signal", "a", "c", *OPTIONS, "t_option", "b_option", "model_alpha"]
    keys = {
        "x": rng.choice(names),
        "y": rng.choice(names),
        "lines": rng.choice(["estimator", *names]),
        "show": rng.choice(["mean_errors", "ari", "agreement"]),
        "estimators": rng.sample(labels, min(len(labels), rng.choice([1, 2, 2]))),
        "style": {"overlays": ["threshold", "prediction", "forecast", "noise", "contour", "regions"]},
    }
    fields = kinds()[kind].model_fields
    return {"kind": kind} | {
        key: value for key, value in keys.items() if key in fields and rng.random() < 0.6
    }

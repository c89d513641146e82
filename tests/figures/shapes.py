"""Studies as users write them, each with the (kind, x, y) of the figures that it should get."""

PDS = "model: pds\ntrials: 20\nestimators: [spectral-one, mle]\n"
CSBM = "model: csbm\ntrials: 20\n"
BLOCKS = "n: 1000, rho: 0.5, p1: 0.9, p2: 0.1, q: 0.5"
THREE = "rho: {shares: [0.4, 0.35, 0.25]}, P: [[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]]"
SIGNALS = "signal: [0.4, 0.6, 0.8, 1.1]"
OPTION = (
    f"estimators: [{{name: spectral-one, y: [0.1, 1, 10]}}, mle]\nparameters: {{{BLOCKS}, t: [4, 7, 13]}}\n"
)

SHAPES = {
    "one cell": (PDS + "parameters: {n: 500, rho: 0.25, a: 12, b: 1}", [("points", "", "")]),
    "no signal": (PDS + "parameters: {n: 500, rho: 0.25, a: 0, b: 0}", [("points", "", "")]),
    "one sweep": (
        PDS + "parameters: {n: 500, rho: 0.25, a: [0, 1, 5, 10, 15, 20], b: 1}",
        [("curves", "a", "")],
    ),
    "only n": (PDS + "parameters: {n: [300, 1000, 3000], rho: 0.25, a: 12, b: 1}", [("curves", "n", "")]),
    "a family over n": (
        PDS + "parameters: {n: [300, 400, 500, 600, 700], rho: 0.25, a: [5, 10, 15], b: 1}",
        [("curves", "a", "")],
    ),
    "two by two": (PDS + "parameters: {b: [1, 9], a: [5, 30], n: 500, rho: 0.25}", [("diagram", "a", "b")]),
    "rho against signal": (
        PDS + f"parameters: {{n: 500, rho: [0.2, 0.3, 0.5], b: 1, {SIGNALS}}}",
        [("diagram", "rho", "signal")],
    ),
    "four sweeps": (
        PDS + "parameters: {n: [500, 900], rho: [0.2, 0.5], a: [5, 15, 30], b: [0, 1, 9]}",
        [("diagram", "a", "b")],
    ),
    "signal and two more": (
        PDS + f"parameters: {{n: [500, 900], rho: 0.25, b: [1, 2], {SIGNALS}}}",
        [("curves", "signal", "")],
    ),
    "unrelated models": (
        PDS + "parameters: [{n: 500, rho: 0.25, a: 12, b: 1}, {n: 900, rho: 0.5, a: 2, b: 15}]",
        [("points", "", "")],
    ),
    "a refined grid": (
        PDS
        + "parameters:\n- {n: 500, rho: 0.25, a: [5, 15, 25], b: [0, 2, 4]}"
        + "\n- {n: 500, rho: 0.25, a: [10, 15], b: [1, 2]}",
        [("diagram", "a", "b")],
    ),
    "two cuts": (
        PDS
        + "parameters:\n- {n: 500, rho: 0.25, a: [5, 10, 15, 20], b: 1}"
        + "\n- {n: 500, rho: 0.25, a: [22, 28, 34, 40], b: 10}",
        [("curves", "a", "")],
    ),
    "logarithmic": (
        "model: cpds\ntrials: 20\nestimators: [spectral-two]\nparameters: {n: 1000, rho: 0.25, q: 0.1, "
        "p: [0, 0.5, 1], t: {from: 1, to: 100, steps: 5, scale: log}}",
        [("diagram", "p", "t")],
    ),
    "three communities": (
        CSBM + f"estimators: [spectral-two, genie]\nparameters: {{n: [600, 1200], {THREE}, {SIGNALS}}}",
        [("curves", "signal", "")],
    ),
    "one option": (
        CSBM + f"estimators: [{{name: spectral-one, y: [0.1, 1, 10]}}, mle]\nparameters: {{{BLOCKS}, t: 7}}",
        [("curves", "y", "")],
    ),
    "two options": (
        CSBM
        + "estimators: [{name: spectral-two, y1: [0.1, 1, 3], y2: [0.1, 1, 3]}, "
        + f"{{name: spectral-two, label: own}}, mle]\nparameters: {{{BLOCKS}, t: 7}}",
        [("diagram", "y1", "y2")],
    ),
    "an option and a parameter": (
        CSBM + OPTION,
        [("diagram", "t", "y"), ("curves", "t", "")],
    ),
    "an option on a diagram": (
        CSBM
        + "estimators: [{name: spectral-one, y: [0.5, 2]}, mle]\n"
        + "parameters: {n: 1000, rho: 0.5, p1: [0.7, 0.8, 0.9], p2: 0.1, q: 0.5, t: [4, 9, 20]}",
        [("diagram", "p1", "t")],
    ),
    "chosen figures": (
        PDS
        + f"parameters: {{n: [500, 900], rho: 0.25, b: 1, {SIGNALS}}}\nfigures:\n"
        + "- {kind: diagram, x: n, y: signal}\n- {kind: curves, x: n}\n- {kind: errors}\n"
        + "- {kind: time, x: n}\n"
        + "- {kind: scaling}\n- {kind: difference, estimators: [mle, spectral-one]}",
        [
            ("diagram", "n", "signal"),
            ("curves", "n", ""),
            ("errors", "signal", ""),
            ("time", "n", ""),
            ("scaling", "signal", ""),
            ("difference", "signal", ""),
        ],
    ),
    "chosen figures of one cell": (
        PDS
        + "parameters: {n: 500, rho: 0.25, a: 12, b: 1}\nfigures:\n- {kind: curves}\n- {kind: time}\n"
        + "- {kind: errors, estimators: [spectral-one]}\n"
        + "- {kind: difference, estimators: [mle, spectral-one]}",
        [(kind, "signal", "") for kind in ("curves", "time", "errors", "difference")],
    ),
    "chosen figures with options": (
        CSBM
        + OPTION
        + "figures:\n- {kind: diagram, x: y, y: t}\n- {kind: curves, x: y}\n"
        + "- {kind: errors, x: y}\n"
        + "- {kind: time, x: y}\n- {kind: difference, x: t, estimators: [spectral-one, mle]}\n"
        + "- {kind: difference, x: y, estimators: [spectral-one, mle]}",
        [
            ("diagram", "y", "t"),
            *[(kind, "y", "") for kind in ("curves", "errors", "time")],
            ("difference", "t", ""),
            ("difference", "y", ""),
        ],
    ),
    "towards the uncensored": (
        "model: cpds\ntrials: 20\nestimators: [spectral-reduced]\n"
        + "figures: [{kind: uncensored}]\nparameters:\n"
        + "".join(f"- {{n: 1000, rho: 0.25, t: {t}, p: 10/{t}, q: 1/{t}}}\n" for t in (10, 20, 50, 100)),
        [("uncensored", "t", "")],
    ),
}

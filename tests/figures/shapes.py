"""Studies as users write them, each with the kind, axes and number of panels of the figures that it gets."""

PDS = "model: pds\ntrials: 4\nestimators: [spectral-one, mle]\n"
CSBM = "model: csbm\ntrials: 4\n"
BLOCKS = "n: 200, rho: 0.5, p1: 0.9, p2: 0.1, q: 0.5"
THREE = "rho: {shares: [0.4, 0.35, 0.25]}, P: [[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]]"
SIGNALS = "signal: [0.4, 0.6, 0.8, 1.1]"
OPTION = (
    f"estimators: [{{name: spectral-one, y: [0.1, 1, 10]}}, mle]\nparameters: {{{BLOCKS}, t: [4, 7, 13]}}\n"
)

FIND = "{find: 1/2, from: 0.3, to: 1.3, within: 0.15}"
SEARCHING = "model: pds\ntrials: 150\nestimators: [genie]\n"
CELL = "parameters: {n: 200, rho: 0.25, a: [5, 15, 30], b: 1}\n"


def own(*entries):
    """The start of a study with estimators of the user's own, which take any options."""
    return (
        f"model: pds\ntrials: 4\nestimators: [{', '.join(f'{{use: mine.py:{each}}}' for each in entries)}]\n"
    )


SHAPES = {
    "one cell": (PDS + "parameters: {n: 200, rho: 0.25, a: 12, b: 1}", ["points 1"]),
    "no signal": (PDS + "parameters: {n: 200, rho: 0.25, a: 0, b: 0}", ["points 1"]),
    "one sweep": (PDS + "parameters: {n: 200, rho: 0.25, a: [0, 1, 5, 10, 15, 20], b: 1}", ["curves a 1"]),
    "only n": (PDS + "parameters: {n: [100, 200, 400], rho: 0.25, a: 12, b: 1}", ["curves n 1"]),
    "a family over n": (
        PDS + "parameters: {n: [150, 200, 250, 300], rho: 0.25, a: [5, 10, 15], b: 1}",
        ["curves a 2"],
    ),
    "two by two": (PDS + "parameters: {b: [1, 9], a: [5, 30], n: 200, rho: 0.25}", ["diagram a b 2"]),
    "rho against signal": (
        PDS + f"parameters: {{n: 200, rho: [0.2, 0.3, 0.5], b: 1, {SIGNALS}}}",
        ["diagram rho signal 2"],
    ),
    "four sweeps": (
        PDS
        + "parameters: {n: [200, 300], rho: [0.2, 0.5], a: [5, 15, 30], b: [0, 1, 9]}\nstyle: {overlays: []}",
        ["diagram a b 8"],
    ),
    "signal and two more": (
        PDS + f"parameters: {{n: [200, 300], rho: 0.25, b: [1, 2], {SIGNALS}}}",
        ["curves signal 4"],
    ),
    "unrelated models": (
        PDS + "parameters: [{n: 200, rho: 0.25, a: 12, b: 1}, {n: 300, rho: 0.5, a: 2, b: 15}]",
        ["points 2"],
    ),
    "a refined grid": (
        PDS
        + "parameters:\n- {n: 200, rho: 0.25, a: [5, 15, 25], b: [0, 2, 4]}"
        + "\n- {n: 200, rho: 0.25, a: [10, 15], b: [1, 2]}",
        ["diagram a b 2"],
    ),
    "two cuts": (
        PDS
        + "parameters:\n- {n: 200, rho: 0.25, a: [5, 10, 15, 20], b: 1}"
        + "\n- {n: 200, rho: 0.25, a: [22, 26, 30, 34], b: 10}",
        ["curves a 2"],
    ),
    "grids with different sweeps": (
        PDS
        + "parameters:\n- {n: 200, rho: 0.25, a: [5, 10, 15, 20], b: 1}"
        + "\n- {n: 200, rho: 0.25, a: 20, b: [1, 2, 3, 4, 5]}",
        ["curves a 1", "curves b 1"],
    ),
    "rho tied to n": (
        PDS + "parameters:\n" + "".join(f"- {{n: {n}, rho: 40/{n}, a: 15, b: 1}}\n" for n in (100, 200, 400)),
        ["curves n 1"],
    ),
    "rho tied to n, and a sweep": (
        PDS
        + "parameters:\n"
        + "".join(f"- {{n: {n}, rho: 40/{n}, a: [5, 10, 20], b: 1}}\n" for n in (100, 200, 400)),
        ["curves a 2"],
    ),
    "a variable": (
        PDS + "variables: {c: [1, 2, 4]}\nparameters: {n: [200, 400], K: c*sqrt(n), a: 30, b: 1}",
        ["curves c 2"],
    ),
    "two sides": (
        PDS
        + "parameters:\n"
        + "".join(
            f"- {{n: 400, rho: 0.25, b: 10, {SIGNALS}, solve: {{for: a, side: {x}}}}}\n"
            for x in ("above", "below")
        ),
        ["curves signal 2"],
    ),
    "logarithmic": (
        "model: cpds\ntrials: 4\nestimators: [spectral-two]\nparameters: {n: 200, rho: 0.25, q: 0.1, "
        "p: [0, 0.5, 1], t: {from: 1, to: 30, steps: 5, scale: log}}",
        ["diagram p t 1"],
    ),
    "three communities": (
        CSBM + f"estimators: [spectral-two, genie]\nparameters: {{n: [300, 400], {THREE}, {SIGNALS}}}",
        ["curves signal 2"],
    ),
    "one option": (
        CSBM + f"estimators: [{{name: spectral-one, y: [0.1, 1, 10]}}, mle]\nparameters: {{{BLOCKS}, t: 7}}",
        ["curves y 1"],
    ),
    "two options": (
        CSBM
        + "estimators: [{name: spectral-two, y1: [0.1, 1, 3], y2: [0.1, 1, 3]}, "
        + f"{{name: spectral-two, label: own}}, mle]\nparameters: {{{BLOCKS}, t: 7}}",
        ["diagram y1 y2 1", "points 1"],
    ),
    "an option and a parameter": (CSBM + OPTION, ["diagram t y 1", "curves t 1"]),
    "an option named like another model's parameter": (own("first, t: [1, 2]") + CELL, ["diagram a t 1"]),
    "an option named like a parameter": (own("first, b: [1, 2]") + CELL, ["diagram a b_option 1"]),
    "text on the axes": (
        own('first, mode: ["1", "2"]', 'second, mode: ["", x]')
        + CELL
        + "figures: [{kind: diagram, x: mode, y: a}, {kind: curves, x: mode}]",
        ["diagram mode a 2", "curves mode 3"],
    ),
    "a matrix on an axis": (
        "model: sbm\ntrials: 4\nestimators: [genie]\n"
        "parameters: {n: [200, 300], rho: {shares: [1/3, 1/3, 1/3]}, "
        "Q: [[[9, 1, 1], [1, 9, 1], [1, 1, 9]], [[20, 1, 2], [1, 20, 1], [2, 1, 20]]]}\n"
        "figures: [{kind: diagram, x: Q, y: n}, {kind: curves, x: Q}]",
        ["diagram Q n 1", "curves Q 1"],
    ),
    "chosen figures": (
        PDS
        + f"metrics: [overlap]\nparameters: {{n: [200, 300], rho: 0.25, b: 1, {SIGNALS}}}\nfigures:\n"
        + "- {kind: diagram, x: n, y: signal, show: overlap}\n- {kind: curves, x: n}\n- {kind: errors}\n"
        + "- {kind: time, x: n}\n- {kind: scaling}\n- {kind: difference, estimators: [mle, spectral-one]}\n"
        + "- {kind: failures, lines: estimator}",
        [
            "diagram n signal 1",
            "curves n 4",
            "errors signal 1",
            "time n 1",
            "scaling n signal 1",
            "difference signal 1",
            "failures signal 2",
        ],
    ),
    "chosen figures of one cell": (
        PDS
        + "parameters: {n: 200, rho: 0.25, a: 12, b: 1}\nfigures:\n- {kind: curves}\n- {kind: time}\n"
        + "- {kind: errors}\n- {kind: difference, estimators: [mle, spectral-one]}",
        [f"{kind} signal 1" for kind in ("curves", "time", "errors", "difference")],
    ),
    "chosen figures with options": (
        CSBM
        + OPTION
        + "figures:\n- {kind: diagram, x: y, y: t}\n- {kind: errors, x: y}\n- {kind: time, x: y}\n"
        + "- {kind: difference, x: t, estimators: [spectral-one, mle]}\n"
        + "- {kind: difference, x: y, estimators: [spectral-one, mle]}",
        ["diagram y t 1", "curves t 1", "errors y 3", "time y 3", "difference t 1", "difference y 3"],
    ),
    "towards the uncensored": (
        "model: cpds\ntrials: 4\nestimators: [spectral-reduced]\nfigures: [{kind: uncensored}]\n"
        "parameters: {n: 200, rho: 0.25, t: [10, 14, 20, 30], p: 10/t, q: 1/t}",
        ["uncensored t 2"],
    ),
    "one search": (
        SEARCHING + f"parameters: {{n: 200, rho: 0.25, b: 1, signal: {FIND}}}",
        ["boundary n signal 1"],
    ),
    "a search along a sweep": (
        SEARCHING + f"parameters: {{n: [200, 300], rho: [0.3, 0.5], b: [0.5, 1, 2], signal: {FIND}}}",
        ["boundary b signal 2"],
    ),
    "searches on both parameters": (
        SEARCHING
        + "parameters:\n- {n: 200, rho: 0.5, b: [0, 1, 2], a: {find: 1/2, from: b, to: 30, within: 2}}\n"
        "- {n: 200, rho: 0.5, a: [0, 1, 2], b: {find: 1/2, from: a, to: 30, within: 2}}",
        ["boundary a b 1"],
    ),
}

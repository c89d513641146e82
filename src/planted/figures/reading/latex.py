"""A table of text as LaTeX."""

import pandas as pd

from planted.figures.reading.words import GREEK, SUBSCRIPTS

_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "\xa0": "~", "\n": " ", "[": "{[}", "*": "{*}"}
    | {letter: f"$\\{name}$" for name, letter in GREEK.items()}
    | {digit.translate(SUBSCRIPTS): f"$_{digit}$" for digit in "0123456789"}
)


def tabular(table: pd.DataFrame, title: str = "") -> str:
    r"""A `tabular` for the booktabs package, with every cell as typed.

    >>> print(tabular(pd.DataFrame({"ρ": ["1/3"], "my_method": ["5%"]}), "Rates."), end="")
    % Rates. Needs \usepackage{booktabs}.
    \begin{tabular}{ll}
    \toprule
    $\rho$ & my\_method \\
    \midrule
    1/3 & 5\% \\
    \bottomrule
    \end{tabular}
    """
    head, *body = (
        " & ".join(str(cell).translate(_ESCAPES) for cell in row) + r" \\"
        for row in (table.columns, *table.to_numpy())
    )
    comment = " ".join(["%", *f"{title.removesuffix('.')}.".split(), r"Needs \usepackage{booktabs}."])
    start = rf"\begin{{tabular}}{{{'l' * len(table.columns)}}}"
    return "\n".join(
        [comment, start, r"\toprule", head, r"\midrule", *body, r"\bottomrule", "\\end{tabular}\n"]
    )

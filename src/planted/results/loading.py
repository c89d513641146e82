"""Opening the published results of a study."""

import html
import json
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from planted.errors import InputError
from planted.results import version_1
from planted.results.provenance import FORMAT_VERSION
from planted.results.tables import as_frame, read_csv
from planted.study.resolved import Cell, EstimatorSpec, Study
from planted.study.saving import from_json


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A study's tables, as pandas DataFrames.

    Attributes
    ----------
    summary : a row for each cell and estimator, with counts, rates and intervals.
    trials : a row for each trial and estimator. It is unpacked on first use.
    boundary : a row for each search and estimator, or None if the study has no search.
    study : the resolved study. Its cells include those that its searches visited.
    provenance : the code, the libraries and the processors that made them.
    """

    study: Study
    summary: pd.DataFrame
    provenance: dict[str, Any]
    #: trials.parquet as it was on loading, which a later run into the same folder cannot change.
    parquet: bytes
    boundary: pd.DataFrame | None = None

    @cached_property
    def trials(self) -> pd.DataFrame:
        return version_1.completed(as_frame(pq.read_table(BytesIO(self.parquet))), self.study)

    @cached_property
    def cells(self) -> list[Cell]:
        """The cell of each row of the summary."""
        return [self.study.cells[place] for place, _ in self._rows]

    @cached_property
    def specs(self) -> list[EstimatorSpec]:
        """The estimator of each row of the summary."""
        return [self.study.estimators[number] for _, number in self._rows]

    @cached_property
    def _rows(self) -> list[tuple[int, int]]:
        every = product(range(len(self.study.cells)), range(len(self.study.estimators)))
        return self.provenance.get("rows") or list(every)

    def __repr__(self) -> str:
        return f"Results({self.study.name!r}, {self.summary['trials'].sum():,} trials of {self.study.model})"

    def _repr_html_(self) -> str:
        """For notebooks: the answer, with the columns that vary."""
        study, searched = self.study, self.boundary is not None
        table = self.summary if self.boundary is None else self.boundary
        names = [*study.swept, "estimator", *study.option_columns.values()]
        measured = (
            ["rate", "ci_low", "ci_high", "status"] if searched else ["success_rate", "ci_low", "ci_high"]
        )
        names += [*measured, "trials", "undecided", *(metric.label for metric in study.metrics)]
        shown = table[[name for name in dict.fromkeys(names) if name in table]]
        return (
            f"<p><b>{html.escape(study.title)}</b>: {self.summary['trials'].sum():,} trials of "
            f"{html.escape(study.model)}. See <code>.summary</code>, <code>.trials</code>"
            f"{' and <code>.boundary</code>' if searched else ''}.</p>"
            f"{shown.to_html(index=False, max_rows=20)}"
        )


def load(folder: str | Path) -> Results:
    """Open one study's results.

    Parameters
    ----------
    folder : the study's own folder, such as "results/pds".

    Returns
    -------
    Its `summary`, `trials` and `boundary` as pandas tables, with the resolved `study` and its `provenance`.

    Examples
    --------
    After `make figures`, the MLE's rows of Figure 1 are::

        load("results/pds").summary.query("estimator == 'mle'")
    """
    folder = Path(folder).absolute()
    try:
        provenance = json.loads((folder / "provenance.json").read_bytes())
        if (version := provenance["format_version"]) not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"{folder} has format version {version}, and this planted reads up to {FORMAT_VERSION}"
            )
        study = from_json(version_1.upgraded(provenance["study"]) if version == 1 else provenance["study"])
        summary = version_1.completed(read_csv(folder / "summary.csv", study), study)
        boundary = read_csv(folder / "boundary.csv", study) if study.searches else None
        results = Results(study, summary, provenance, (folder / "trials.parquet").read_bytes(), boundary)
        if summary["estimator"].tolist() != [spec.label for spec in results.specs]:
            raise ValueError("the rows of summary.csv have been changed; run the study again")
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError) as error:
        inside = ", ".join(str(path.parent) for path in sorted(folder.glob("*/provenance.json")))
        advice = f"choose one of {inside}" if inside else str(error)
        raise InputError(f"{folder} does not hold the results of a study: {advice}") from None
    return results

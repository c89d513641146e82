"""Opening the published results of a study."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from planted.errors import InputError
from planted.results.provenance import FORMAT_VERSION
from planted.results.tables import read_summary, read_trials
from planted.study.resolved import Study


@dataclass(frozen=True, eq=False)
class Results:
    study: Study = field(repr=False)
    summary: pd.DataFrame = field(repr=False)
    provenance: dict[str, Any] = field(repr=False)
    trials_path: Path

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row for each trial and estimator, read on first use."""
        return read_trials(self.trials_path)


def load(folder: str | Path) -> Results:
    """The results in one study's folder, such as `results/pds`."""
    folder = Path(folder).absolute()
    try:
        provenance = json.loads((folder / "provenance.json").read_bytes())
        if provenance["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"{folder} has format version {provenance['format_version']}, "
                f"and this planted reads version {FORMAT_VERSION}"
            )
        study, summary = Study.from_json(provenance["study"]), read_summary(folder / "summary.csv")
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError) as error:
        inside = ", ".join(str(path.parent) for path in sorted(folder.glob("*/provenance.json")))
        advice = f"choose one of {inside}" if inside else str(error)
        raise InputError(f"{folder} does not hold the results of a study: {advice}") from None
    return Results(study, summary, provenance, folder / "trials.parquet")

"""Opening results of format version 1."""

from typing import Any

import pandas as pd

from planted.study.resolved import Study


def upgraded(study: dict[str, Any]) -> dict[str, Any]:
    """Its resolved study as today's format has it. It kept no grids."""
    asked = [{"signal": str(signal)} for signal in study["signals"]] or [{}] * len(study["cells"])
    return study | {
        "cells": [[cell, given, 0, 0] for cell, given in zip(study["cells"], asked, strict=True)],
        "estimators": [spec | {"use": spec["use"] and spec["use"] | spec} for spec in study["estimators"]],
        "style": {},
        "text": "",
        "success": "0",
        "metrics": [],
        "grids": [],
        "searches": [],
    }


def completed(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    """A table with the columns that came later."""
    if "model" not in table:
        table.insert(0, "model", study.model)
    if "trial" in table and "seed" not in table:
        table.insert(list(table.columns).index("trial"), "seed", study.seed)
    return table

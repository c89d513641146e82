"""The report: one page, which works offline, with every study of a results folder."""

import base64
import csv
import gzip
import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from planted.figures.table import PARAMETERS


def write_report(results_dir: Path, out_path: Path, order: Sequence[str] = ()) -> None:
    """The folders named in `order` come first, and the rest by name."""
    found = sorted(index.parents[1] for index in results_dir.glob("*/figures/figures.json"))
    found.sort(key=lambda folder: order.index(folder.name) if folder.name in order else len(order))
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("planted.figures", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    sections = [_section(folder) for folder in found if not folder.name.startswith(".")]
    out_path.write_text(pages.get_template("report.html").render(sections=sections), encoding="utf-8")


def read_index(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "figures" / "figures.json").read_text(encoding="utf-8")))


def _section(folder: Path) -> dict[str, Any]:
    index = read_index(folder)
    tables = [folder / "summary.csv", folder / "provenance.json", *sorted(folder.glob("figures/*.csv"))]
    files = {path.name: path.read_bytes().decode() for path in tables if path.exists()}
    # The page reads a cell's numbers from the very text that it offers for download.
    data: dict[str, Any] = {
        "files": files,
        "cells": [[tile["cells"] for tile in each["tiles"]] for each in index["figures"]],
    }
    section: dict[str, Any] = index | {
        "name": folder.name,
        "files": list(files),
        "totals": None,
        "provenance": {},
    }
    for figure in index["figures"]:
        figure["picture"] = _base64((folder / "figures" / f"{figure['name']}.webp").read_bytes())
    if "summary.csv" in files:
        rows = list(csv.DictReader(files["summary.csv"].splitlines(keepends=True)))
        provenance = json.loads(files["provenance.json"])
        data["replays"] = list(_replays(folder, rows, index["failures"], index["options"]))
        data["parameters"], data["options"] = PARAMETERS, index["options"]
        section["totals"] = {name: sum(int(row[name]) for row in rows) for name in ("trials", "undecided")}
        study = provenance.pop("study")
        section["totals"]["cells"] = len(study["cells"])
        section["provenance"] = dict(_flat({"seed": study["seed"], "trials": study["trials"], **provenance}))
    return section | {"data": _base64(gzip.compress(json.dumps(data).encode(), 6, mtime=0))}


def _replays(
    folder: Path, rows: list[dict[str, str]], failures: list[int | None], options: Mapping[str, list[str]]
) -> Iterator[str | None]:
    """For each row, the command that rebuilds its first failure, from the folder that holds the results."""
    varying = [name for name in PARAMETERS if len({row.get(name) for row in rows}) > 1]
    place = f"{'./' * folder.parent.name.startswith('-')}{folder.absolute().parent.name}/{folder.name}"
    for row, trial in zip(rows, failures, strict=True):
        cell = [f"{name}={row[name]}" for name in (*varying, *options[row["estimator"]]) if row[name]]
        words = ["planted", "replay", place, "--trial", str(trial), *cell, "--estimator", row["estimator"]]
        yield None if trial is None else shlex.join(words)


def _flat(values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield name, ", ".join(f"{key} {each}" for key, each in value.items() if each is not None)
        else:
            yield name, "unknown" if value is None else str(value)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()

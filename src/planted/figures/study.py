"""The figures of one study: checking those that it asks for, and drawing them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from planted.discovery import discover
from planted.errors import InputError, within
from planted.figures import sweeps
from planted.figures.drawing import files, styling
from planted.figures.keys import Figure, Style, check_style
from planted.figures.reading import layout, words
from planted.figures.reading import scene as scenes
from planted.names import suggestion
from planted.study.resolved import Study
from planted.study.schema import ForEditors, validate

if TYPE_CHECKING:
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.scene import Scene
    from planted.results.loading import Results


@cache
def kinds() -> dict[str, type[Figure]]:
    """The kinds of figure, by name."""
    return discover("planted.figures.kinds", Figure)


def check_figures(study: Study, file: Path | None = None) -> Study:
    """Raise `InputError` unless the study's figures can be drawn in its style.

    Returns the study with its style files, which are looked for beside its `file`, read in. So an edit to one
    counts as an edit to the study.
    """
    with within(file) if file else nullcontext():
        return _with_styles(study, file.parent if file else Path())


def _with_styles(study: Study, folder: Path) -> Study:
    with within("style"):
        style = _checked(study.style, study, folder)
    entries: list[dict[str, Any]] = []
    for place, entry in enumerate(study.figures, 1):
        figure = _figure(entry, place)
        with within(f"figures[{place}]"):
            for label in figure.estimators or ():
                _require_label(label, study)
            figure.labels(study)
            figure.check(study)
            if figure.stem and figure.stem in (each.get("name") for each in entries):
                raise InputError(f"an earlier figure is also named {figure.stem}")
        with within(f"figures[{place}].style"):
            entries.append(
                {**entry, **({"style": _checked(entry["style"], study, folder)} if figure.style else {})}
            )
    return replace(study, style=style, figures=tuple(entries))


def draw_figures(results: Results, out_dir: Path) -> None:
    """Write each figure of a study's results, with its data and its caption, and the report's index."""
    study, summary = results.study, results.summary
    entries: list[dict[str, Any]] = []
    reserved, titles, warnings = {str(entry.get("name")) for entry in study.figures}, Counter[str](), set()
    for figure, style, sheet, warning in sheets(results):
        taken = {entry["name"] for entry in entries} | reserved - {figure.stem}
        stem = _unused(figure.stem or sheet.kind or figure.name, taken)
        alone = len(study.figures) < 2 and not entries
        title = figure.title or (study.title if alone else f"{study.title}: {sheet.topic}")
        titles[title] += 1
        title += f" ({titles[title]})" * (titles[title] > 1)
        sheet.arrange(title if style.title else None, style.width)
        entries.append(files.save(sheet, out_dir / stem, title, figure.caption.strip()))
        warnings.add(warning)
    totals = (
        f"{words.count(len(study.cells), 'cell')}; {words.count(summary['trials'].sum(), 'outcome')}, "
        f"of which {summary['undecided'].sum():,} undecided"
    )
    about = {"title": study.title, "caption": study.caption, "text": study.text, "totals": totals}
    files.write_index(out_dir, entries, warning=max(warnings), **about)


def sheets(results: Results) -> Iterator[tuple[Figure, Style, Sheet, str]]:
    """Each sheet with its figure, its style and any word on missing fonts, while that style is in force."""
    study = results.study
    scene = scenes.Scene(results.summary, validate(Style, study.style or {}), results)
    scene.find_failures()
    options = [spec.options for spec in study.estimators]
    typed = [study.title, study.figures, study.style, sweeps.labels(study), options, *results.summary.columns]
    text = json.dumps(
        [typed, [str(grid.axes) + str(grid.fixed) for grid in study.grids]], ensure_ascii=False, default=str
    )
    asked = [_figure(entry, place) for place, entry in enumerate(study.figures, 1)]
    for figure, drawing in [(each, None) for each in asked] or _defaults(scene):
        style = scene.style.under(figure.style)
        with styling.paper(style.layers, text) as warning:
            for sheet in drawing or figure.sheets(scene.styled(style)):
                yield figure, style, sheet, warning


def figure_schema() -> dict[str, Any]:
    """The JSON Schema of an entry of `figures`."""
    return {"oneOf": [_schema(kind, kind={"const": name}) for name, kind in kinds().items()]}


def style_schema() -> dict[str, Any]:
    """The JSON Schema of `style`."""
    return _schema(Style)


def _defaults(scene: Scene) -> Iterator[tuple[Figure, Iterator[Sheet] | None]]:
    """The figures that follow from the sweeps: for the success rate, and then for each metric."""
    study = scene.study
    if sweeps.searched(study):
        yield kinds()["boundary"](kind="boundary"), None
    for show in (
        ("success_rate", *(metric.label for metric in study.metrics)) if sweeps.fixed_cells(study) else ()
    ):
        names = ("diagram", "curves", "points")
        diagram, curves, points = (validate(kinds()[name], {"kind": name, "show": show}) for name in names)
        if show == "success_rate" and study.trials.failures is not None:
            curves = kinds()["failures"](kind="failures")
        labels = [
            label
            for label in sweeps.labels(study)
            if show == "success_rate" or label not in sweeps.verdicts(study)
        ]
        for rows, axes in layout.by_estimators(scene, labels):
            figure: Any = (points, curves, diagram)[len(axes)]
            if len(axes) == 1:
                yield (
                    figure,
                    figure.pages(scene, layout.over(scene, figure.measured(scene, rows), *axes, lines=None)),
                )
            else:
                yield figure, figure.pages(scene, rows, *axes)


def _figure(entry: Any, place: int) -> Figure:
    with within(f"figures[{place}]"):
        if not isinstance(entry, Mapping) or "kind" not in entry:
            raise InputError(f"write it as {{kind: ...}}, with one of {', '.join(kinds())}")
        if str(entry["kind"]) not in kinds():
            raise InputError(f"there is no kind {entry['kind']}; {suggestion(entry['kind'], kinds())}")
        return validate(kinds()[entry["kind"]], entry)


def _checked(given: Any, study: Study, folder: Path) -> Any:
    if not given:
        return given
    style = validate(Style, given)
    for label in (*style.colours, *style.names):
        _require_label(label, study)
    printed = [style.names.get(label, label) for label in sweeps.labels(study)]
    if len(set(printed)) < len(printed) or not all(name.strip() and name.isprintable() for name in printed):
        raise InputError("names: each estimator needs a name of its own, on one line")
    if style.matplotlib:
        given = {**given, "matplotlib": [styling.read_in(each, folder) for each in style.layers]}
    check_style(validate(Style, given))
    return given


def _require_label(label: str, study: Study) -> None:
    if label not in (labels := sweeps.labels(study)):
        raise InputError(f"no estimator is labelled {label}; {suggestion(label, labels)}")


def _unused(name: str, taken: set[str]) -> str:
    """The files are named by kind: diagram, curves, curves-2 and so on."""
    stem, number = name, 1
    while stem in taken:
        stem = f"{name}-{(number := number + 1)}"
    return stem


def _schema(section: type[BaseModel], **own: Any) -> dict[str, Any]:
    """With its definitions written in place, so that it can stand inside the schema of a study."""
    found = section.model_json_schema(schema_generator=ForEditors)
    definitions = found.pop("$defs", {})

    def inlined(part: Any) -> Any:
        if not isinstance(part, dict):
            return list(map(inlined, part)) if isinstance(part, list) else part
        part = definitions.get(part.get("$ref", "").rpartition("/")[2], {}) | part
        return {key: inlined(value) for key, value in part.items() if key not in ("$ref", "$schema")}

    found["properties"] |= own
    return dict(inlined(found))

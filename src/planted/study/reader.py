"""Reading a study. Every mistake is one `InputError`: the file, the key, and the cause."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from planted.errors import InputError, within
from planted.models.catalogue import MODELS
from planted.models.users import UsersFamily
from planted.study import schema
from planted.study.cells import resolve_grids, with_cells
from planted.study.document import as_text, load_document, plain
from planted.study.grids import Family
from planted.study.resolved import Stopping, Study, swept_options
from planted.study.schema import listed
from planted.study.specs import check_applicable, check_names, resolve_estimators, resolve_metrics
from planted.usercode.finding import find_function


def read_study(source: str | Path | Mapping[str, Any]) -> Study:
    """The study in a file, which is named after it; or in a mapping of its keys, which may have a `name`."""
    if isinstance(source, Mapping):
        document = plain(source)
        name = str(document.pop("name", "python"))
        if not name.strip() or Path(name).name != name:
            raise InputError(f"the name {name!r} must be one that a folder can have")
        return _resolved(document, name, Path(), as_text(document))
    if not isinstance(source, str | Path):
        raise InputError(f"a study is a path or a dict of its keys, not a {type(source).__name__}")
    with within(path := Path(source)):
        document, text = load_document(path)
        if document is None:
            raise InputError("the file is empty; `planted init` writes a study to start from")
        return _resolved(document, path.stem, path.parent, text)


def read_studies(sources: Iterable[str | Path | Mapping[str, Any]]) -> list[Study]:
    """The studies of one run, whose results go to folders of their names. A file named twice is read once."""
    files: dict[str, Path] = {}
    sources = list(sources)
    for path in (Path(each) for each in sources if isinstance(each, str | Path)):
        first = files.setdefault(path.stem.casefold(), path)
        if first.resolve() != path.resolve():
            raise InputError(f"{first} and {path} would both write to the folder {path.stem}; rename one")
    others = [each for each in sources if not isinstance(each, str | Path)]
    return [*map(read_study, files.values()), *map(read_study, others)]


def resolve_stopping(trials: int | schema.Adaptive) -> Stopping:
    if isinstance(trials, int):
        return Stopping(trials)
    return Stopping(trials.max, float(trials.half_width) if trials.half_width else None, trials.failures)


def _resolved(document: Any, name: str, folder: Path, text: str) -> Study:
    file = schema.validate(schema.StudyFile, document)
    typed = schema.validate_grids(
        file.parameters, MODELS[file.model] if isinstance(file.model, str) else None
    )
    with within("model"):
        family = _family(file.model, typed, folder)
    with within("estimators"):
        estimators = resolve_estimators(listed(file.estimators), folder)
    with within("metrics"):
        metrics = resolve_metrics(listed(file.metrics), folder)
    success = file.success.errors
    with within("parameters"):
        study = Study(
            name=name,
            title=(file.title or name).strip(),
            family=family,
            cells=(),
            estimators=estimators,
            trials=resolve_stopping(file.trials),
            seed=file.seed,
            caption=file.caption.strip(),
            figures=tuple(file.figures or ()),
            style=file.style or {},
            grids=resolve_grids(
                family, typed, file.variables, file.solve, success, swept_options(estimators)
            ),
            metrics=metrics,
            success=success,
            text=text,
        )
        study, cells = with_cells(study)
    with within("estimators"):
        check_applicable(estimators, [cell.model for cell in cells], almost_exact=success != 0)
    check_names(study, cells)
    if study.searches and not study.trials.fixed:
        raise InputError("trials: with a search, give one number: the most trials for each search")
    return study


def _family(model: str | schema.OwnModel, grids: list[dict[str, Any]], folder: Path) -> Family:
    if isinstance(model, str):
        return MODELS[model]
    if model.planted and model.k != 2:
        raise InputError("a planted model has k: 2, the set and the rest")
    for grid in grids:
        if "signal" in grid or "solve" in grid:
            raise InputError(
                "signal cannot stand in place of a parameter of your own model; sweep or search that"
            )
        if "n" not in grid:
            raise InputError("the parameters of your own model must include n")
        names = [name for name in grid if name != "n"]
        use = find_function(model.use, folder, ("rng", "n"), names, listed(model.depends or []))
        signal = find_function(model.signal, folder, ("n",), names) if model.signal else None
    return UsersFamily(use, model.k, model.planted, signal)

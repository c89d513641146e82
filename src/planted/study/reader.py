"""Reading a study file. Every mistake is one `InputError`: the file, the key, and the cause."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from planted.errors import InputError
from planted.study.cells import resolve_cells
from planted.study.choices import check_figure
from planted.study.document import load_document
from planted.study.resolved import Budget, Study
from planted.study.schema import Adaptive, StudyFile, listed, validate
from planted.study.specs import resolve_estimators


def read_study(path: str | Path) -> Study:
    """The study in one file, which is named after it."""
    path = Path(path)
    with _within(path):
        document = load_document(path)
        if document is None:
            raise InputError("the file is empty; `planted init` writes a study to start from")
        file = validate(StudyFile, document)
        with _within("parameters"):
            cells = resolve_cells(file.model, listed(file.parameters), file.solve)
            for model in cells.models:
                model.check_samplable()
        with _within("estimators"):
            specs = resolve_estimators(listed(file.estimators), cells.models, path.parent)
        study = Study(
            name=path.stem,
            title=(file.title or path.stem).strip(),
            model=file.model,
            cells=cells.models,
            estimators=specs,
            trials=resolve_budget(file.trials),
            seed=file.seed,
            swept=cells.swept,
            caption=file.caption.strip(),
            figures=tuple(figure.model_dump(exclude_none=True) for figure in file.figures or ()),
            signals=cells.signals,
        )
        for place, figure in enumerate(file.figures or (), 1):
            with _within(f"figures[{place}]"):
                check_figure(figure, study)
        return study


def read_studies(paths: Iterable[str | Path]) -> list[Study]:
    """The studies of one run, whose results go to folders of their names. A file named twice is read once."""
    files: dict[str, Path] = {}
    for path in map(Path, paths):
        first = files.setdefault(path.stem.casefold(), path)
        if first.resolve() != path.resolve():
            raise InputError(f"{first} and {path} would both write to the folder {path.stem}; rename one")
    return [read_study(path) for path in files.values()]


def resolve_budget(trials: int | Adaptive) -> Budget:
    return Budget(trials.max, float(trials.half_width)) if isinstance(trials, Adaptive) else Budget(trials)


@contextmanager
def _within(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None

"""Small study files for tests: a valid one, with some of its lines changed."""

GRID = {"n": "300", "rho": "1/4", "a": "[10, 20]", "b": "2"}
CENSORED = {"a": None, "b": None, "t": "20"}


def study_text(grid=(), **keys):
    """Keys and the grid's parameters are given as YAML text; None leaves one out."""
    lines = [f"\n  {name}: {text}" for name, text in (GRID | dict(grid)).items() if text is not None]
    top = {"model": "pds", "parameters": "".join(lines), "estimators": "[spectral-one, genie]", "trials": "5"}
    return "".join(f"{key}: {text}\n" for key, text in (top | keys).items() if text is not None)


def write_study(folder, grid=(), *, name="study", **keys):
    path = folder / f"{name}.yaml"
    path.write_text(study_text(grid, **keys), encoding="utf-8")
    return path

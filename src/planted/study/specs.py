"""From a study's list of estimators to one spec for each value of each swept option."""

import ast
import math
import symtable
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from pathlib import Path

from planted.errors import InputError
from planted.models import BlockModel
from planted.models.numbers import exact
from planted.study import limits
from planted.study.catalogue import CATALOGUE, check_applies
from planted.study.document import Numeral
from planted.study.names import suggestion
from planted.study.resolved import EstimatorSpec, Option, UserFunction
from planted.study.schema import Entry, Range, listed

# A swept option is a column of both tables, beside these and the model's parameters.
COLUMNS = frozenset(
    "signal estimator trial trials outcome errors seconds successes undecided success_rate "  # noqa: SIM905
    "ci_low ci_high mean_errors predicted".split()
)


def resolve_estimators(
    entries: Sequence[str | Entry], cells: Sequence[BlockModel], folder: Path
) -> tuple[EstimatorSpec, ...]:
    """The specs in the order of their entries. `folder` is where the user's paths start."""
    sweeps = [_sweep(Entry(name=entry) if isinstance(entry, str) else entry, folder) for entry in entries]
    return check_together(sweeps, cells)


def check_together(
    sweeps: Sequence[Sequence[EstimatorSpec]], cells: Sequence[BlockModel]
) -> tuple[EstimatorSpec, ...]:
    """Each entry's specs, joined, once it is sure that they can be told apart and apply to every cell."""
    labels: dict[str, int] = {}
    keys: dict[str, str] = {}
    kinds = {(cell.k, cell.n, cell.alpha): cell for cell in cells}.values()
    for place, specs in enumerate(sweeps):
        name, label = specs[0].name, specs[0].label
        if (first := labels.setdefault(label, place)) != place:
            raise InputError(
                f"entries {first + 1} ({sweeps[first][0].name}) and {place + 1} ({name}) are both "
                f"labelled {label}; give one a label of its own"
            )
        for spec in specs:
            if keys.setdefault(spec.key, label) != label:
                raise InputError(f"{keys[spec.key]} and {label} are the same estimator, {spec.key}")
            if name in CATALOGUE:
                for cell in kinds:
                    check_applies(name, dict(spec.options), cell)
    if len(keys) > limits.MAX_ESTIMATORS:
        raise InputError(f"there are {len(keys):,} estimators; the limit is {limits.MAX_ESTIMATORS:,}")
    specs = tuple(spec for sweep in sweeps for spec in sweep)
    options = {option for sweep in sweeps if len(sweep) > 1 for option, _ in sweep[0].options}
    if taken := sorted(options & (COLUMNS | cells[0].parameters.keys())):
        raise InputError(f"an option named {taken[0]} would clash with that column of the tables; rename it")
    return specs


def expand(
    name: str, label: str, options: Mapping[str, object], use: UserFunction | None = None
) -> list[EstimatorSpec]:
    """One spec for each combination of the options' values. Equal y1 and y2 are left out."""
    if not label.strip() or not label.isprintable():
        raise InputError(f"the label {label!r} must be one line of text")
    if label.lstrip().startswith(("=", "+", "-", "@")):
        raise InputError(f"the label {label} starts with {label.lstrip()[0]}, so a spreadsheet would run it")
    axes = {option: _values(name, option, options[option]) for option in sorted(options)}
    if (count := math.prod(map(len, axes.values()))) > limits.MAX_ESTIMATORS:
        raise InputError(f"{label} sweeps {count:,} settings; the limit is {limits.MAX_ESTIMATORS:,}")
    settings = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    if name in CATALOGUE and {"y1", "y2"} <= axes.keys():
        settings = [setting for setting in settings if setting["y1"] != setting["y2"]]
        if not settings:
            raise InputError(f"{label} needs two different matrices, but y1 equals y2")
    return [EstimatorSpec(name, label, tuple(setting.items()), use) for setting in settings]


def known_name(name: str) -> str:
    if name.lower() not in CATALOGUE:
        hint = f"for your own, write {{use: {name}}}" if ".py" in name else suggestion(name, CATALOGUE)
        raise InputError(f"there is no estimator {name}; {hint}")
    return name.lower()


def _sweep(entry: Entry, folder: Path) -> list[EstimatorSpec]:
    options = entry.model_extra or {}
    if entry.use is not None and entry.name is None:
        use = _user_function(entry.use, listed(entry.depends or []), folder, set(options))
        label = use.function if entry.label is None else entry.label
        return expand(f"{use.path.name}:{use.function}", label, options, use)
    if entry.name is None or entry.use is not None:
        raise InputError("give each estimator either a name (one of ours) or use (your own function)")
    name = known_name(entry.name)
    if entry.depends is not None:
        raise InputError(f"depends goes with use, and {name} is one of ours")
    return expand(name, name if entry.label is None else entry.label, options)


def _values(name: str, option: str, sweep: object) -> list[Option]:
    values = sweep.values() if isinstance(sweep, Range) else listed(sweep)
    if name not in CATALOGUE:
        if isinstance(sweep, Range) and any(value.denominator > 1 for value in sweep.values()):
            values = [float(value) for value in sweep.values()]
        return list({repr(value): value for value in map(_as_typed, values)}.values())
    readers = CATALOGUE[name].options
    if option not in readers:
        hint = suggestion(option, [*readers, "label"]) if readers else "it takes none"
        raise InputError(f"{name} has no option {option}; {hint}")
    return sorted({readers[option](value, f"{option} of {name}") for value in values})


def _as_typed(value: object) -> Option:
    """A user's option: 3 is an int, 3.0, 1e3 and 1/4 are floats, and "3" is text."""
    if isinstance(value, bool) or (isinstance(value, str) and not isinstance(value, Numeral)):
        return value
    if isinstance(value, float):
        return float(value)
    number: Fraction = exact(value)
    return float(number) if number.denominator > 1 or set(str(value)) & set("./eE") else int(number)


def _user_function(use: str, depends: list[str], folder: Path, options: set[str]) -> UserFunction:
    file, _, function = use.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise InputError(f"use must be written file.py:function, not {use}")
    path, *others = ((folder / Path(each).expanduser()).resolve() for each in (file, *depends))
    for each in (path, *others):
        if not each.is_file():
            raise InputError(f"there is no file {each} (paths are relative to the study file)")
    _check_defines(path, function, options)
    return UserFunction(path, function, tuple(sorted(set(others))))


def _check_defines(path: Path, function: str, options: set[str]) -> None:
    """Catch a slip in the user's file before any job starts, without running it."""
    try:
        tree = ast.parse(path.read_bytes())
        names = symtable.symtable(ast.unparse(tree), path.name, "exec").get_identifiers()
    except SyntaxError as error:
        raise InputError(f"{path.name}, line {error.lineno}: {error.msg}") from None
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if function not in names:
        hint = f"; {suggestion(function, defined)}" if defined else ""
        raise InputError(f"{path.name} does not define {function}{hint}")
    if function not in defined or defined[function].decorator_list:
        return
    signature = defined[function].args
    positional = [*signature.posonlyargs, *signature.args]
    if len(positional) < 3 and not signature.vararg:
        raise InputError(f"{function} in {path.name} must take (graph, model, rng), then any options")
    accepted = [argument.arg for argument in (*positional[3:], *signature.kwonlyargs)]
    if not signature.kwarg and (unknown := sorted(options - set(accepted))):
        hint = suggestion(unknown[0], [*accepted, "label", "depends"])
        raise InputError(f"{function} in {path.name} has no option {unknown[0]}; {hint}")

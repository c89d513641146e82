"""Finding the user's own estimator, and catching slips in it before any job starts, without running it."""

import ast
import symtable
from collections.abc import Collection, Iterable
from pathlib import Path

from planted.errors import InputError
from planted.names import suggestion
from planted.study.resolved import UserFunction


def find_function(use: str, depends: Iterable[str], folder: Path, options: Collection[str]) -> UserFunction:
    """The function `use` names. It depends on the listed files, and on the nearby modules it imports."""
    file, _, function = use.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise InputError(f"use must be written file.py:function, not {use}")
    path, *listed = ((folder / Path(each).expanduser()).resolve() for each in (file, *depends))
    for each in (path, *listed):
        if not each.is_file():
            raise InputError(f"there is no file {each} (paths are relative to the study file)")
    _check_defines(path, function, options)
    files = [path]
    for each in files:  # the list grows as imports are found
        files += sorted(_imported(each, path.parent) - set(files))
    return UserFunction(path, function, tuple(sorted({*files, *listed} - {path})))


def _parse(path: Path) -> ast.Module:
    try:
        compile(path.read_bytes(), path, "exec", dont_inherit=True)  # it finds more than the parser does
    except SyntaxError as error:
        raise InputError(f"{path.name}, line {error.lineno}: {error.msg}") from None
    return ast.parse(path.read_bytes())


def _imported(path: Path, folder: Path) -> set[Path]:
    names: list[str] = []
    for node in ast.walk(_parse(path)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    tops = {name.partition(".")[0] for name in names} - {"planted"}
    return {
        file for top in tops for pattern in (f"{top}.py", f"{top}/**/*.py") for file in folder.glob(pattern)
    }


def _check_defines(path: Path, function: str, options: Collection[str]) -> None:
    tree = _parse(path)
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if function not in symtable.symtable(ast.unparse(tree), path.name, "exec").get_identifiers():
        hint = f"; {suggestion(function, defined)}" if defined else ""
        raise InputError(f"{path.name} does not define {function}{hint}")
    if function not in defined or defined[function].decorator_list:
        return
    signature = defined[function].args
    positional = [*signature.posonlyargs, *signature.args]
    if len(positional) < 3 and not signature.vararg:
        raise InputError(f"{function} in {path.name} must take (graph, model, rng), then any options")
    accepted = [argument.arg for argument in (*positional[3:], *signature.kwonlyargs)]
    if not signature.kwarg and (unknown := sorted(set(options) - set(accepted))):
        hint = suggestion(unknown[0], [*accepted, "label", "depends"])
        raise InputError(f"{function} in {path.name} has no option {unknown[0]}; {hint}")

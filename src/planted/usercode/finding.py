"""Finding a function of the user's, and catching slips in it before any job starts, without running it."""

import ast
import symtable
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planted.errors import InputError
from planted.names import suggestion


@dataclass(frozen=True)
class UserFunction:
    """A function in a file, with absolute paths, or one that was passed from Python."""

    name: str  # file.py:function, which names its random streams and its stored trials
    path: Path | None = None
    depends: tuple[Path, ...] = ()
    passed: Callable[..., Any] | None = None

    @property
    def function(self) -> str:
        return self.name.rpartition(":")[2]


def find_function(
    use: str | Callable[..., Any],
    folder: Path,
    takes: Sequence[str],
    keywords: Collection[str] = (),
    depends: Iterable[str] = (),
    label: str | None = None,
) -> UserFunction:
    """The function that `use` names, once it is sure that it accepts `takes` by position, then `keywords`."""
    if callable(use):
        return _passed(use, label)
    file, _, function = use.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise InputError(f"use must be written file.py:function, not {use}")
    path, *listed = ((folder / Path(each).expanduser()).resolve() for each in (file, *depends))
    for each in (path, *listed):
        if not each.is_file():
            raise InputError(f"there is no file {each} (paths are relative to the study file)")
    _check_defines(path, function, takes, keywords)
    return UserFunction(f"{path.name}:{function}", path, tuple(sorted(set(listed) - {path})))


def _passed(function: Callable[..., Any], label: str | None) -> UserFunction:
    """Named as a study file would name it, so that it draws the same random numbers there."""
    name = getattr(function, "__name__", type(function).__name__)
    # Lambdas, closures and partials share their names, so only a label can tell two apart.
    own = name if getattr(function, "__qualname__", "").isidentifier() else label or name
    module = str(getattr(function, "__module__", None)).rpartition(".")[2]
    return UserFunction(f"{module}.py:{own}", passed=function)


def _check_defines(path: Path, function: str, takes: Sequence[str], keywords: Collection[str]) -> None:
    try:
        compile(path.read_bytes(), path, "exec", dont_inherit=True)  # it finds more than the parser does
    except SyntaxError as error:
        raise InputError(f"{path.name}, line {error.lineno}: {error.msg}") from None
    tree = ast.parse(path.read_bytes())
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if function not in symtable.symtable(ast.unparse(tree), path.name, "exec").get_identifiers():
        hint = f"; {suggestion(function, defined)}" if defined else ""
        raise InputError(f"{path.name} does not define {function}{hint}")
    if function not in defined or defined[function].decorator_list:
        return
    signature, where = defined[function].args, f"{function} in {path.name}"
    positional = [argument.arg for argument in (*signature.posonlyargs, *signature.args)]
    if len(positional) < len(takes) and not signature.vararg:
        raise InputError(f"{where} must take ({', '.join(takes)}) first")
    keyword_only = dict(zip((each.arg for each in signature.kwonlyargs), signature.kw_defaults, strict=True))
    accepted = [*positional[len(takes) :], *keyword_only]
    if not signature.kwarg and (unknown := sorted(set(keywords) - set(accepted))):
        hint = f"; {suggestion(unknown[0], accepted)}" if accepted else ""
        raise InputError(f"{where} has no argument {unknown[0]}{hint}")
    required = positional[len(takes) : len(positional) - len(signature.defaults)]
    required += [name for name, default in keyword_only.items() if default is None]
    if missing := [name for name in required if name not in keywords]:
        raise InputError(f"{where} needs {missing[0]}, which the study does not give")

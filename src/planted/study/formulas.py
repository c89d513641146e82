"""Formulas such as `c*sqrt(n)`: arithmetic on named numbers, and nothing else."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from simpleeval import SimpleEval

from planted.errors import InputError
from planted.models.numbers import exact
from planted.names import suggestion

MAX_LENGTH = 300
EXACT_BITS = 2_000  # a larger power is taken in floating point, which cannot hang
FUNCTIONS: dict[str, Callable[..., Any]] = {"sqrt": math.sqrt, "log": math.log, "exp": math.exp}
FUNCTIONS |= {"min": min, "max": max}


def _power(base: Fraction | float, exponent: Fraction | float) -> Fraction | float:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        bits = base.numerator.bit_length() + base.denominator.bit_length()
        if bits * abs(exponent) <= EXACT_BITS:
            return base ** int(exponent)
    return math.pow(base, exponent)


_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: _power}
_OPERATORS |= {ast.Div: operator.truediv, ast.USub: operator.neg, ast.UAdd: operator.pos}  # type: ignore[dict-item]
_CAUSES: dict[type, str] = {ZeroDivisionError: "divides by zero", OverflowError: "is too large"}


class Formula(str):
    """The text of a formula. Its value is exact where the arithmetic is, and otherwise right to 12 digits.

    >>> Formula("c*sqrt(n)").value({"c": Fraction(3, 2), "n": 400}), Formula("0.1 + n^-1").value({"n": 5})
    (Fraction(30, 1), Fraction(3, 10))
    """

    @property
    def names(self) -> frozenset[str]:
        return _parse(self)[1]

    def value(self, names: Mapping[str, Any]) -> Fraction:
        for name in sorted(self.names):
            if name not in names:
                raise InputError(
                    f"the formula {self} uses {name}, which is not given; {suggestion(name, names)}"
                )
            if isinstance(names[name], tuple):
                raise InputError(f"the formula {self} uses {name}, which is a list and not a number")
        evaluator = _evaluator()
        evaluator.names = {name: Fraction(names[name]) for name in self.names}
        try:
            result = evaluator.eval(self, _parse(self)[0])
            if not abs(result) < 1e100:
                raise OverflowError
        except (ArithmeticError, ValueError) as error:
            raise InputError(f"the formula {self} {_CAUSES.get(type(error), 'has no real value')}") from None
        return exact(result)


def number_or_formula(value: object) -> Fraction | Formula:
    """What a user typed for a parameter."""
    try:
        return exact(value, "it")
    except InputError:
        if not isinstance(value, str):
            raise
    formula = Formula(" ".join(value.split()))
    return formula if formula.names else formula.value({})


def evaluated(value: Any, names: Mapping[str, Any]) -> Any:
    """A number, a vector or a matrix, with the value of each formula in its place."""
    if isinstance(value, tuple):
        return tuple(evaluated(each, names) for each in value)
    return value.value(names) if isinstance(value, Formula) else value


def names_in(value: Any) -> frozenset[str]:
    if isinstance(value, tuple):
        return frozenset().union(*map(names_in, value))
    return value.names if isinstance(value, Formula) else frozenset()


@lru_cache(maxsize=1)
def _evaluator() -> Any:
    return SimpleEval(_OPERATORS, FUNCTIONS)


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[ast.expr, frozenset[str]]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula may have {MAX_LENGTH} characters, and {text[:30]}… has {len(text):,}")
    wrong = InputError(f"it must be a number such as 1000, 0.25 or 1/4, or a formula, not {str(text)!r}")
    source = text.replace("^", "**").replace("−", "-").replace("·", "*").replace("×", "*")
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError, ValueError, MemoryError:
        raise wrong from None
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            name, several = node.func.id, node.func.id in ("min", "max")
            if name not in FUNCTIONS:
                raise InputError(f"the formula {text} has no function {name}; {suggestion(name, FUNCTIONS)}")
            if not node.args or (len(node.args) > 1) != several:
                takes = "several numbers" if several else "one number"
                raise InputError(f"in the formula {text}, {name} takes {takes}")
        elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
            node.value = exact(ast.get_source_segment(source, node), f"each number in {text}")  # type: ignore[assignment]
        elif not isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, *_OPERATORS)):
            raise wrong
    return tree, frozenset(x.id for x in ast.walk(tree) if isinstance(x, ast.Name) and x not in called)

"""Vectors of a fixed number of lanes, as values inside kernels.

Numba vectorises plain loops only. These are LLVM's portable vectors, which it fits to the registers of any
processor, so a kernel gives the same bits everywhere. Operators work lane by lane and accept a scalar on
the right. A count of lanes must be a constant. Nothing checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils, imputils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from planted.arrays import Array

Lanes = Any  # a vector, in annotations

_FEATURES = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
#: `lookup` takes one instruction for this many 32-bit lanes, and reads this many bits of each index.
LOOKUP_LANES, LOOKUP_BITS = (16, 4) if "+avx512f" in _FEATURES else (8, 3) if "+avx2" in _FEATURES else (4, 1)

_INDEX = ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.dtype].get_value_type(), kind.lanes))


def _primitive(define: Callable[..., Any]) -> Any:
    """`define` takes the arguments' types, and returns the result's with a function that emits the code."""
    return intrinsic(prefer_literal=True)(define)


def _spread(context: Any, builder: Any, value: Any, given: Any, kind: Vector) -> Any:
    """A vector as it is, or a scalar in every lane."""
    if isinstance(given, Vector):
        return value
    blank = context.get_value_type(kind)(None)
    first = builder.insert_element(blank, context.cast(builder, value, given, kind.dtype), _INDEX(0))
    return _shuffle(builder, first, [0] * kind.lanes)


def _shuffle(builder: Any, x: Any, places: list[int]) -> Any:
    """The lanes of x at those places, and zeros for places outside it."""
    places = [place if 0 <= place < x.type.count else x.type.count for place in places]
    return builder.shuffle_vector(x, x.type(None), ir.VectorType(_INDEX, len(places))(places))


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: Vector) -> Any:
    data = values[0]
    if isinstance(signature.args[0], types.Array):
        data = context.make_array(signature.args[0])(context, builder, data).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(kind).as_pointer())


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    vector = values[0].type
    element = {"float": "f32", "double": "f64"}.get(str(vector.element), str(vector.element))
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{vector.count}{element}")
    return builder.call(function, values)


@_primitive
def load(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Elements of a contiguous array from a flat index: `lanes` of them, or as many as that vector has."""
    kind = Vector(array.dtype, lanes.lanes if isinstance(lanes, Vector) else lanes.literal_value)
    return kind(array, index, lanes), lambda c, b, s, v: b.load(_address(c, b, s, v, kind), align=1)


@_primitive
def store(_: Any, array: Any, index: Any, x: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, x), align=1)

    return (types.void(array, index, x), emit) if array.dtype == x.dtype else None


@_primitive
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring that element into the cache. The index may lie past the end."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, Vector(array.dtype, 1))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), _INDEX(0), _INDEX(3), _INDEX(1)])

    return types.void(array, index), emit


@_primitive
def _flat(_: Any, array: Any) -> Any:
    """`array.reshape(-1)` for a contiguous array, with none of the checks that make that slow to compile."""
    kind = array.copy(ndim=1)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        old, new = (
            context.make_array(array)(context, builder, values[0]),
            context.make_array(kind)(context, builder),
        )
        context.populate_array(
            new,
            data=old.data,
            shape=[old.nitems],
            strides=[old.itemsize],
            itemsize=old.itemsize,
            meminfo=old.meminfo,
        )
        return imputils.impl_ret_borrowed(context, builder, kind, new._getvalue())

    return (kind(array), emit) if array.layout == "C" else None


flat: Callable[[Array], Array] = _flat


@_primitive
def scratch(_: Any, count: Any, lanes: Any) -> Any:
    """Room to `store` and `load` a few int32 vectors, which the compiler is free to keep in registers."""
    size = count.literal_value * lanes.literal_value
    kind = types.CPointer(types.int32)
    return kind(count, lanes), lambda c, b, *_: cgutils.alloca_once(b, _INDEX, size)


@_primitive
def splat(_: Any, value: Any, lanes: Any) -> Any:
    kind = Vector(types.unliteral(value), lanes.literal_value)
    return kind(value, lanes), lambda c, b, _, v: _spread(c, b, v[0], value, kind)


@_primitive
def lane_numbers(_: Any, lanes: Any) -> Any:
    """0, 1, 2, … as int32."""
    kind = Vector(types.int32, lanes.literal_value)
    return kind(lanes), lambda c, *_: c.get_value_type(kind)(list(range(kind.lanes)))


@_primitive
def lane_count(_: Any, x: Any) -> Any:
    return types.intp(x), lambda c, *_: c.get_constant(types.intp, x.lanes)


@_primitive
def convert(_: Any, x: Any, dtype: Any) -> Any:
    """Each lane's value in another type, as a cast in C gives it."""
    old, new = x.dtype, dtype.instance_type
    kind = Vector(new, x.lanes)
    if isinstance(old, types.Float):
        name = "fptosi"
    elif isinstance(new, types.Float):
        name = "sitofp"
    else:
        name = "zext" if old == types.boolean or old.bitwidth < new.bitwidth else "trunc"
    return kind(x, dtype), lambda c, b, _, v: getattr(b, name)(v[0], c.get_value_type(kind))


@_primitive
def recast(_: Any, x: Any, dtype: Any) -> Any:
    """The same bits, cut into lanes of another type."""
    kind = Vector(dtype.instance_type, x.lanes * x.dtype.bitwidth // dtype.instance_type.bitwidth)
    return kind(x, dtype), lambda c, b, _, v: b.bitcast(v[0], c.get_value_type(kind))


@_primitive
def where(_: Any, mask: Any, x: Any, y: Any) -> Any:
    """Lanes of the vector x where the mask is true, otherwise of y."""
    return x(mask, x, y), lambda c, b, _, v: b.select(v[0], v[1], _spread(c, b, v[2], y, x))


@_primitive
def floor(_: Any, x: Any) -> Any:
    return x(x), lambda c, b, _, v: _call(b, "floor", v[0].type, v[0])


@_primitive
def count_ones(_: Any, x: Any) -> Any:
    return x(x), lambda c, b, _, v: _call(b, "ctpop", v[0].type, v[0])


@_primitive
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest 1 in a single word, which is not 0."""
    return word(word), lambda c, b, _, v: b.cttz(v[0], cgutils.true_bit)


@_primitive
def total(_: Any, x: Any) -> Any:
    """The sum of integer lanes."""
    return x.dtype(x), lambda c, b, _, v: _call(b, "vector.reduce.add", v[0].type.element, v[0])


@_primitive
def least(_: Any, x: Any) -> Any:
    return x.dtype(x), lambda c, b, _, v: _call(b, "vector.reduce.fmin", v[0].type.element, v[0])


@_primitive
def greatest(_: Any, x: Any) -> Any:
    return x.dtype(x), lambda c, b, _, v: _call(b, "vector.reduce.fmax", v[0].type.element, v[0])


@_primitive
def any_lane(_: Any, mask: Any) -> Any:
    return types.boolean(mask), lambda c, b, _, v: _call(b, "vector.reduce.or", ir.IntType(1), v[0])


@_primitive
def last(_: Any, x: Any) -> Any:
    return x.dtype(x), lambda c, b, _, v: b.extract_element(v[0], _INDEX(x.lanes - 1))


@_primitive
def slide(_: Any, x: Any, distance: Any) -> Any:
    """Lane i takes lane i − distance, or zero."""
    places = [i - distance.literal_value for i in range(x.lanes)]
    return x(x, distance), lambda c, b, _, v: _shuffle(b, v[0], places)


@_primitive
def raise_half(_: Any, x: Any) -> Any:
    """Slide by half the lanes."""
    return x(x), lambda c, b, _, v: _shuffle(b, v[0], [i - x.lanes // 2 for i in range(x.lanes)])


@_primitive
def exchange(_: Any, x: Any, distance: Any) -> Any:
    """Lane i takes lane i xor distance."""
    places = [i ^ distance.literal_value for i in range(x.lanes)]
    return x(x, distance), lambda c, b, _, v: _shuffle(b, v[0], places)


@_primitive
def lookup(_: Any, table: Any, index: Any) -> Any:
    """table[the lowest LOOKUP_BITS bits of index], for LOOKUP_LANES lanes of 32 bits."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = values[0].type
        if LOOKUP_BITS == 1:
            odd = builder.trunc(values[1], ir.VectorType(ir.IntType(1), kind.count))
            return builder.select(odd, *(_shuffle(builder, values[0], [i] * kind.count) for i in (1, 0)))
        name = "llvm.x86.avx2.permd" if LOOKUP_BITS == 3 else "llvm.x86.avx512.permvar.si.512"
        permute = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind, kind]), name)
        return builder.call(permute, values)

    return table(table, index), emit


def _define(function: Any, signed: str, unsigned: str, real: str, *predicate: str) -> None:
    """Give vectors an operator, by the names of its instructions for each type of lane."""

    @type_callable(function)  # type: ignore[untyped-decorator]
    def result(_: Any) -> Any:
        def of(x: Any, y: Any) -> Any:
            if isinstance(x, Vector) and (y == x or isinstance(y, types.Number)):
                return Vector(types.boolean, x.lanes) if predicate else x
            return None

        return of

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        x, y = signature.args
        name = (
            real
            if isinstance(x.dtype, types.Float)
            else signed
            if getattr(x.dtype, "signed", 0)
            else unsigned
        )
        return getattr(builder, name)(*predicate, values[0], _spread(context, builder, values[1], y, x))

    for right in (Vector, types.Number):
        lower_builtin(function, Vector, right)(emit)


for _name, _instructions in {
    "add": ("add", "add", "fadd"),
    "sub": ("sub", "sub", "fsub"),
    "mul": ("mul", "mul", "fmul"),
    "truediv": ("", "", "fdiv"),
    "and": ("and_", "and_", ""),
    "or": ("or_", "or_", ""),
    "xor": ("xor", "xor", ""),
    "lshift": ("shl", "shl", ""),
    "rshift": ("ashr", "lshr", ""),
}.items():
    _define(getattr(operator, f"__{_name}__"), *_instructions)
    _define(getattr(operator, f"__i{_name}__"), *_instructions)
for _function, _predicate in {
    operator.lt: "<",
    operator.le: "<=",
    operator.ge: ">=",
    operator.eq: "==",
    operator.ne: "!=",
}.items():
    _define(_function, "icmp_signed", "icmp_unsigned", "fcmp_ordered", _predicate)

"""Large arrays inside kernels."""

import mmap
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils
from numba.extending import intrinsic

from planted.arrays import Array

LARGE = 2**22  # bytes


@intrinsic  # type: ignore[untyped-decorator]
def _huge(_: Any, array: Any) -> Any:
    """Ask for huge pages for a large array that is still untouched, as NumPy does and Numba does not.

    Faults on small pages can take a third of a large trial. The array itself is returned.
    """

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if hasattr(mmap, "MADV_HUGEPAGE"):
            held, word, flag = (
                context.make_array(array)(context, builder, values[0]),
                cgutils.intp_t,
                ir.IntType(32),
            )
            size = builder.mul(held.nitems, held.itemsize)
            with builder.if_then(builder.icmp_signed(">=", size, word(LARGE)), likely=False):
                page = builder.and_(builder.ptrtoint(held.data, word), word(-mmap.PAGESIZE))
                kind = ir.FunctionType(flag, [word, word, flag])
                advise = cgutils.get_or_insert_function(builder.module, kind, "madvise")
                builder.call(advise, [page, size, flag(mmap.MADV_HUGEPAGE)])
        return imputils.impl_ret_borrowed(context, builder, array, values[0])

    return array(array), emit


huge: Callable[[Array], Array] = _huge

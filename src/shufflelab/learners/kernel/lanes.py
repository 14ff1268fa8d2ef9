"""One row of the subsequence kernel's table, for a block of strings at once.

numba's vectoriser would keep the running term in memory, so this loop is spelt in LLVM's vector
types, which LLVM lowers to whatever the processor has.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

# Eight lanes of float64, or sixteen of uint32.
VECTOR_BYTES = 64


@intrinsic
def add_row(
    _context: Any, pool: Any, rows: Any, columns: Any, block: Any, symbol: Any
) -> tuple[Any, Any]:
    """With `rows` = (out, above, source, earlier), offsets into `pool`, do this in each lane:

        term = 0
        for j in range(1, columns):
            if block[j] == symbol:
                term = source[j - 1] - earlier[j - 1]
            out[j] = above[j] + term

    `earlier` is read before `out` is written, so the two may be one row.
    """

    lanes, is_float = 8 * VECTOR_BYTES // pool.dtype.bitwidth, pool.dtype == numba.float64
    count_type = ir.VectorType(ir.DoubleType() if is_float else ir.IntType(32), lanes)
    symbol_type = ir.VectorType(ir.IntType(32), lanes)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        add, subtract = (builder.fadd, builder.fsub) if is_float else (builder.add, builder.sub)

        def vectors(position: int, kind: ir.VectorType, offset: Any) -> Any:
            array = context.make_array(signature.args[position])
            data = array(context, builder, arguments[position]).data
            return builder.bitcast(builder.gep(data, [offset]), kind.as_pointer())

        def load(row: Any, column: Any) -> Any:
            return builder.load(builder.gep(row, [column]), align=4)

        def difference(column: Any) -> Any:
            return subtract(load(source, column), load(earlier, column))

        zero, one = cgutils.intp_t(0), cgutils.intp_t(1)
        offsets = cgutils.unpack_tuple(builder, arguments[1])
        out, above, source, earlier = (vectors(0, count_type, offset) for offset in offsets)
        symbols = vectors(3, symbol_type, zero)
        wanted = ir.Constant(symbol_type, None)
        for lane in range(lanes):
            wanted = builder.insert_element(wanted, arguments[4], cgutils.int32_t(lane))
        term = cgutils.alloca_once_value(builder, ir.Constant(count_type, None))
        pending = cgutils.alloca_once_value(builder, difference(zero))
        with cgutils.for_range(builder, arguments[2], start=one) as loop:
            matches = builder.icmp_signed("==", load(symbols, loop.index), wanted)
            builder.store(builder.select(matches, builder.load(pending), builder.load(term)), term)
            builder.store(difference(loop.index), pending)
            total = add(load(above, loop.index), builder.load(term))
            builder.store(total, builder.gep(out, [loop.index]), align=4)

    offsets = numba.types.UniTuple(numba.intp, 4)
    return numba.void(pool, offsets, numba.intp, block, numba.int32), generate

"""A strip of the subsequence kernel's table, for a block of strings at once.

numba's vectoriser would keep the running sums in memory, so this loop is spelt in LLVM's vector
types, which LLVM lowers to whatever the processor has. A strip is narrow, so that its sums stay in
registers and its rows in the first-level cache.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

# Eight lanes of float64, or sixteen of uint32.
VECTOR_BYTES = 64
# The columns of a strip. Under a cap two tables are in use at once, so each is half as wide.
WIDE_STRIP, NARROW_STRIP = 8, 4
# Set in a uint32 total that may have wrapped around. A count at most doubles from row to row, so
# it cannot wrap without showing this bit on the way.
OVERFLOW = 2**31


def _strip_filler(number: ir.Type, lanes: int, is_capped: bool) -> Any:
    count_type, mask_type = ir.VectorType(number, lanes), ir.VectorType(ir.IntType(1), lanes)
    is_float, width = isinstance(number, ir.DoubleType), NARROW_STRIP if is_capped else WIDE_STRIP

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        add, subtract = (builder.fadd, builder.fsub) if is_float else (builder.add, builder.sub)
        integer = cgutils.intp_t

        def data(position: int) -> Any:
            array = context.make_array(signature.args[position])
            return array(context, builder, arguments[position]).data

        def at(pointer: Any, index: Any) -> Any:
            return builder.gep(pointer, [integer(index) if isinstance(index, int) else index])

        def load(pointer: Any, index: Any) -> Any:
            return builder.load(at(pointer, index), align=2)

        def table_row(table: Any, row: Any) -> Any:
            return at(table, builder.mul(row, integer(width)))

        def select(bits: Any, if_set: Any, otherwise: Any) -> Any:
            mask = builder.bitcast(builder.trunc(bits, ir.IntType(lanes)), mask_type)
            return builder.select(mask, if_set, otherwise)

        *offsets, column, first, length = cgutils.unpack_tuple(builder, arguments[5])
        pool = builder.bitcast(data(0), count_type.as_pointer())
        out, source, terms, total = (at(pool, offset) for offset in offsets)
        x, previous = at(data(1), first), at(data(2), first)
        mask_starts, masks = data(3), at(data(4), column)
        # The last sum is that of the column after the strip.
        sums = [cgutils.alloca_once_value(builder, load(out, width)) for _ in range(width + 1)]
        bits_seen = cgutils.alloca_once_value(builder, count_type(None))
        with cgutils.for_range(builder, length) as loop:
            term = load(terms, loop.index)
            matches = at(masks, load(mask_starts, load(x, loop.index)))
            here = table_row(out, builder.add(loop.index, integer(2)))
            above = table_row(source, builder.add(loop.index, integer(1)))
            earlier = table_row(source, builder.zext(load(previous, loop.index), integer))
            for j in range(width):
                count = builder.load(sums[j])
                fresh = subtract(load(above, j) if is_capped else count, load(earlier, j))
                count = add(count, term)
                builder.store(count, sums[j])
                builder.store(count, at(here, j), align=2)
                term = select(load(matches, j), fresh, term)
            builder.store(term, at(terms, loop.index), align=2)
            count = add(builder.load(sums[-1]), term)
            builder.store(count, sums[-1])
            if not is_float:
                builder.store(builder.or_(builder.load(bits_seen), count), bits_seen)
        count = builder.load(sums[-1])
        if not is_float:
            overflow = builder.and_(builder.load(bits_seen), count_type([OVERFLOW] * lanes))
            count = builder.or_(count, overflow)
        builder.store(count, total, align=2)

    def fill_strip(
        _context: Any, pool: Any, x: Any, previous: Any, mask_starts: Any, masks: Any, places: Any
    ) -> tuple[Any, Any]:
        """Do this in each lane, with `places` = (out, source, terms, total, column, first, length).

            for i in range(length):
                for j in range(width):
                    out[i + 2, j] = out[i + 1, j] + terms[i]
                    if masks[mask_starts[x[first + i]] + column + j] has this lane's bit:
                        terms[i] = source[i + 1, j] - source[previous[first + i], j]
            total = out[1, 0] + sum(terms)

        The first four places count vectors from the start of `pool`. Uncapped, `source` is `out`.
        """
        places = numba.types.UniTuple(numba.intp, 7)
        return numba.void(pool, x, previous, mask_starts, masks, places), generate

    return intrinsic(fill_strip)


fill_float64 = _strip_filler(ir.DoubleType(), VECTOR_BYTES // 8, is_capped=False)
fill_float64_capped = _strip_filler(ir.DoubleType(), VECTOR_BYTES // 8, is_capped=True)
fill_uint32 = _strip_filler(ir.IntType(32), VECTOR_BYTES // 4, is_capped=False)
fill_uint32_capped = _strip_filler(ir.IntType(32), VECTOR_BYTES // 4, is_capped=True)

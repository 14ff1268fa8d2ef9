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

# A string of length n has up to 2^n subsequences. Counting in this unit, which is exact, uses the
# lower half of float64's range too.
UNIT = 2.0**-1000
# Eight lanes of float64, or sixteen of uint32.
VECTOR_BYTES = 64
# A mask has a byte for each of sixteen strings: -1 for a match. Bits would be slow to spread over
# the lanes without AVX-512. In float64 the strings are counted eight at a time.
MASK_BYTES = 16
# The columns of a strip. Under a cap two tables are in use at once, so each is half as wide.
WIDE_STRIP, NARROW_STRIP = 8, 4
# Set in a uint32 total that may have wrapped around. A count at most doubles from row to row, so
# it cannot wrap without showing this bit on the way.
OVERFLOW = 2**31


def _strip_filler(number: ir.Type, lanes: int, is_capped: bool) -> Any:
    count_type, mask_type = ir.VectorType(number, lanes), ir.VectorType(ir.IntType(8), lanes)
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
            return builder.load(at(pointer, index), align=4)

        def table_row(table: Any, row: Any) -> Any:
            return at(table, builder.mul(row, integer(width)))

        def mask(matches: Any, column: int) -> Any:
            flags = builder.bitcast(at(matches, MASK_BYTES * column), mask_type.as_pointer())
            return builder.icmp_signed("<", builder.load(flags, align=1), mask_type([0] * lanes))

        *offsets, first_mask, first, length = cgutils.unpack_tuple(builder, arguments[5])
        pool = builder.bitcast(data(0), count_type.as_pointer())
        out, source, terms, new_terms, total = (at(pool, offset) for offset in offsets)
        x, previous = at(data(1), first), at(data(2), first)
        mask_starts, masks = data(3), at(data(4), first_mask)
        unit = count_type([UNIT if is_float else 1] * lanes)
        for j in range(width):
            builder.store(unit, at(out, width + j), align=4)
        # The last sum is that of the column after the strip.
        sums = [cgutils.alloca_once_value(builder, unit) for _ in range(width + 1)]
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
                builder.store(count, at(here, j), align=4)
                term = builder.select(mask(matches, j), fresh, term)
            builder.store(term, at(new_terms, loop.index), align=4)
            count = add(builder.load(sums[-1]), term)
            builder.store(count, sums[-1])
            if not is_float:
                builder.store(builder.or_(builder.load(bits_seen), count), bits_seen)
        count = builder.load(sums[-1])
        if not is_float:
            overflow = builder.and_(builder.load(bits_seen), count_type([OVERFLOW] * lanes))
            count = builder.or_(count, overflow)
        builder.store(count, total, align=4)

    def fill_strip(
        _context: Any, pool: Any, x: Any, previous: Any, mask_starts: Any, masks: Any, places: Any
    ) -> tuple[Any, Any]:
        """With `places` = (out, source, terms, new_terms, total, first_mask, first, length), do:

            out[1] = one
            for i in range(length):
                term, symbol = terms[i], x[first + i]
                for j in range(width):
                    out[i + 2, j] = out[i + 1, j] + term
                    if the lane's byte is set in mask j from `mask_starts[symbol] + first_mask`:
                        term = source[i + 1, j] - source[previous[first + i], j]
                new_terms[i] = term
            total = one + sum(new_terms)

        The first five places count vectors from the start of `pool`. Uncapped, `source` is `out`.
        """
        places = numba.types.UniTuple(numba.intp, 8)
        return numba.void(pool, x, previous, mask_starts, masks, places), generate

    return intrinsic(fill_strip)


fill_float64 = _strip_filler(ir.DoubleType(), VECTOR_BYTES // 8, is_capped=False)
fill_float64_capped = _strip_filler(ir.DoubleType(), VECTOR_BYTES // 8, is_capped=True)
fill_uint32 = _strip_filler(ir.IntType(32), VECTOR_BYTES // 4, is_capped=False)
fill_uint32_capped = _strip_filler(ir.IntType(32), VECTOR_BYTES // 4, is_capped=True)


@intrinsic
def widen(_context: Any, pool: Any, places: Any) -> tuple[Any, Any]:
    """With `places` = (old, half, new, count), copy half of each of `count` vectors of uint32.

    The copies are float64, in `UNIT`s. `old` and `new` count vectors from the start of `pool`.
    """
    lanes = VECTOR_BYTES // 8
    narrow, wide = ir.VectorType(ir.IntType(32), lanes), ir.VectorType(ir.DoubleType(), lanes)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        vectors = builder.bitcast(data, wide.as_pointer())
        old, half, new, count = cgutils.unpack_tuple(builder, arguments[1])
        with cgutils.for_range(builder, count) as loop:
            source, target = (
                builder.gep(vectors, [builder.add(at, loop.index)]) for at in (old, new)
            )
            halves = builder.bitcast(source, narrow.as_pointer())
            counts = builder.sitofp(builder.load(builder.gep(halves, [half]), align=4), wide)
            builder.store(builder.fmul(counts, wide([UNIT] * lanes)), target, align=4)

    return numba.void(pool, numba.types.UniTuple(numba.intp, 4)), generate

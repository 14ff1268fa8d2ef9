import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import ShuffleIdeal
from shufflelab.language.strings import encode
from shufflelab.learners.bitsets import advance, pack


@given(st.integers(0, 10**6), st.integers(1, 150), st.text("abcde", min_size=1, max_size=3))
def test_bitsets_count_the_strings_matched_by_each_position(seed, size, pattern):
    rng, ideal = np.random.default_rng(seed), ShuffleIdeal(pattern)
    strings = ["".join(rng.choice(list("abcde"), length)) for length in rng.integers(15, size=size)]
    packed = pack(encode(strings, tuple("abcde")), np.ones(size, bool))
    state, counts = packed.empty_prefix, np.empty(len(packed.row_starts) - 1, np.int64)
    for symbol in pattern:
        previous, state = state, np.empty_like(state)
        matched = advance(packed, previous, "abcde".index(symbol), state, counts)
    assert matched == sum(x in ideal for x in strings)
    assert counts.tolist() == [
        sum(len(x) >= row and x[:row] in ideal for x in strings) for row in range(len(counts))
    ]

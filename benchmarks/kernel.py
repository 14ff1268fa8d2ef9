"""The Gram matrix of 1,024 strings of length 56."""

import numba
import numpy as np
from strkernels import SubsequenceStringKernel

from benchmarks.harness import Ratio, sample, seconds, seconds_once
from shufflelab import subsequence_kernel
from shufflelab.language.strings import encode


@numba.njit
def pair_by_pair(strings, symbols):
    """The same recurrence on the same half of the matrix, one pair at a time."""
    size, n = strings.shape
    last = np.zeros((size, symbols, n + 1), np.uint32)
    for y in range(size):
        for j in range(1, n + 1):
            last[y, :, j] = last[y, :, j - 1]
            last[y, strings[y, j - 1], j] = j
    # Row and column 0 are zeros, which stand for a missing term and spare the loop a branch.
    gram, table = np.empty((size, size)), np.zeros((n + 2, n + 2))
    table[1:, 1:] = 1
    for x in range(size):
        for y in range(x + 1):
            for i in range(1, n + 1):
                symbol = strings[x, i - 1]
                above, out = table[i], table[i + 1]
                earlier, places = table[last[x, symbol, i - 1]], last[y, symbol]
                for j in range(1, n + 1):
                    q = places[j]
                    out[j + 1] = above[j + 1] + (above[q] - earlier[q])
            gram[x, y] = gram[y, x] = table[n + 1, n + 1]
    return gram


def measure():
    strings, _ = sample(1024)
    encoded = encode(strings)
    codes, symbols = encoded.codes.reshape(len(strings), -1), len(encoded.alphabet)
    np.testing.assert_allclose(pair_by_pair(codes, symbols), subsequence_kernel(strings), 1e-12)

    threads = numba.get_num_threads()
    numba.set_num_threads(1)
    one_thread = seconds(lambda: subsequence_kernel(strings))
    numba.set_num_threads(min(2, threads))
    two_threads = seconds(lambda: subsequence_kernel(strings))
    numba.set_num_threads(threads)

    loop = seconds(lambda: pair_by_pair(codes, symbols), rounds=3)
    yield Ratio("Gram matrix: a compiled loop over pairs / ours, one thread", loop, one_thread, 4)
    peer, array = SubsequenceStringKernel(maxlen=7), np.array(strings)
    theirs = seconds_once(lambda: peer(array, array))
    yield Ratio("Gram matrix: `strkernels` / ours, two threads", theirs, two_threads, 50)

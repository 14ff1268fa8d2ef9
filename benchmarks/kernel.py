"""The Gram matrix of 1,024 strings of length 56, and the tuning of the capped kernel machine."""

import numba
import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from strkernels import SubsequenceStringKernel

from benchmarks.harness import Ratio, sample, seconds, seconds_once
from shufflelab import SubsequenceSVC, subsequence_kernel
from shufflelab.language.strings import encode
from shufflelab.learners.folds import held_out_masks
from shufflelab.learners.kernel.gram import gram_matrices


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


def grid_search(strings, labels):
    """The same caps, costs and folds, with our Gram matrices and scikit-learn's search."""
    encoded, masks = encode(strings), held_out_masks(labels == 1, 5)
    folds = [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]
    search = GridSearchCV(SVC(kernel="precomputed"), {"C": [0.1, 1, 10, 100, 1000]}, cv=folds)
    for gram in gram_matrices(encoded, encoded, (8, 6, 5, 4, 3, 2, 1), True):
        search.fit(gram, labels)


def measure():
    strings, labels = sample(1024)
    encoded = encode(strings)
    codes, symbols = encoded.codes.reshape(len(strings), -1), len(encoded.alphabet)
    np.testing.assert_allclose(pair_by_pair(codes, symbols), subsequence_kernel(strings), 1e-12)

    threads = numba.get_num_threads()
    numba.set_num_threads(1)
    one_thread = seconds(lambda: subsequence_kernel(strings))
    tuned = seconds(lambda: SubsequenceSVC(max_length="auto").fit(strings, labels), rounds=2)
    searched = seconds_once(lambda: grid_search(strings, labels))
    numba.set_num_threads(min(2, threads))
    two_threads = seconds(lambda: subsequence_kernel(strings))
    numba.set_num_threads(threads)

    loop = seconds(lambda: pair_by_pair(codes, symbols), rounds=3)
    yield Ratio("Gram matrix: a compiled loop over pairs / ours, one thread", loop, one_thread, 6)
    peer, array = SubsequenceStringKernel(maxlen=7), np.array(strings)
    theirs = seconds_once(lambda: peer(array, array))
    yield Ratio(
        "Gram matrix: `strkernels`, which counts differently / ours, two threads",
        theirs,
        two_threads,
    )
    yield Ratio("Fit `kernel-capped`: `GridSearchCV` / ours, one thread", searched, tuned, 2)

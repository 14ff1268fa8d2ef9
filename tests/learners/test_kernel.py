from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from shufflelab import ShuffleIdeal, SubsequenceSVC, UniversalKernelSVC, subsequence_kernel
from shufflelab.language.strings import encode
from shufflelab.learners.folds import held_out_masks
from shufflelab.learners.kernel.gram import gram_matrices
from shufflelab.learners.kernel.universal import run_automata


def subsequences(string, cap):
    longest = len(string) if cap is None else cap
    return {chosen for size in range(longest + 1) for chosen in combinations(string, size)}


def exact_count(x, y):
    """The recurrence in Python's unbounded integers."""
    table = [[1] * (len(y) + 1)]
    for i, symbol in enumerate(x):
        p, row, term = x.rfind(symbol, 0, i), [1], 0
        for j in range(len(y)):
            if y[j] == symbol:
                term = table[i][j] - (table[p][j] if p >= 0 else 0)
            row.append(table[i][j + 1] + term)
        table.append(row)
    return table[-1][-1]


def random_strings(count, length, seed=0):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list("abcdefgh"), length)) for _ in range(count)]


@given(
    st.lists(st.text("abc", max_size=7), min_size=1, max_size=20),
    st.none() | st.lists(st.text("bcd", max_size=7), min_size=1, max_size=20),
    st.none() | st.integers(0, 4),
)
def test_kernel_counts_distinct_common_subsequences(xs, ys, cap):
    rows, columns = ([subsequences(s, cap) for s in strings] for strings in (xs, ys or xs))
    counts = np.array([[len(row & column) for column in columns] for row in rows])
    norms = np.sqrt(np.outer(list(map(len, rows)), list(map(len, columns))))
    np.testing.assert_array_equal(subsequence_kernel(xs, ys, max_length=cap), counts)
    np.testing.assert_allclose(subsequence_kernel(xs, ys, True, cap), counts / norms)


def test_several_caps_in_one_pass_equal_each_alone():
    strings, caps = random_strings(20, 30), [8, 3, 1]
    together = gram_matrices(encode(strings), encode(strings), caps, False)
    alone = [subsequence_kernel(strings, max_length=cap) for cap in caps]
    np.testing.assert_array_equal(together, alone)


@pytest.mark.parametrize("length", [30, 36, 40, 56, 130])
def test_counts_stay_accurate_past_32_and_53_bits(length):
    xs = random_strings(3, length)
    expected = [[float(exact_count(x, y)) for y in xs] for x in xs]
    np.testing.assert_allclose(subsequence_kernel(xs), expected, rtol=1e-13)


def test_the_normalised_kernel_is_accurate_past_the_range_of_float64():
    (x,) = random_strings(1, 1300)
    y = x[:600] + "ab" + x[603:]
    squared = exact_count(x, y) ** 2 / (exact_count(x, x) * exact_count(y, y))
    assert subsequence_kernel([x], [y], normalize=True)[0, 0] == pytest.approx(squared**0.5, 1e-11)
    with pytest.raises(ValueError, match="normalize=True"):
        subsequence_kernel([x])


def test_the_most_varied_string_at_the_limit_is_finite():
    tokens = list(range(2000))
    gram = subsequence_kernel([tokens, tokens[1:]], normalize=True)
    np.testing.assert_allclose(gram, [[1, 0.5**0.5], [0.5**0.5, 1]])


def test_limits_are_refused():
    with pytest.raises(ValueError, match="limit of 2,000"):
        subsequence_kernel(["a" * 2001])
    with pytest.raises(ValueError, match="limit of 2 GiB"):
        SubsequenceSVC().fit(["a", "b"] * 9000, [0, 1] * 9000)


@pytest.mark.parametrize("seed", range(3))
def test_tuning_equals_a_plain_search_with_scikit_learn(seed):
    strings, fresh = random_strings(120, 20, seed), random_strings(50, 20, 99)
    labels = ShuffleIdeal("abc").accepts(strings)

    def errors(cap, cost):
        gram, wrong = subsequence_kernel(strings, None, True, cap), 0
        for out in held_out_masks(labels, 5):
            machine = SVC(kernel="precomputed", C=cost).fit(gram[~out][:, ~out], labels[~out])
            wrong += (machine.predict(gram[out][:, ~out]) != labels[out]).sum()
        return wrong

    model = SubsequenceSVC(max_length="auto").fit(strings, labels)
    cap, cost = model.max_length_, model.C_
    grid = [(k, c) for k in (1, 2, 3, 4, 5, 6, 8) for c in (0.1, 1, 10, 100, 1000)]
    assert errors(cap, cost) == min(errors(*point) for point in grid)
    plain = SVC(kernel="precomputed", C=cost)
    plain.fit(subsequence_kernel(strings, None, True, cap), labels)
    expected = plain.decision_function(subsequence_kernel(fresh, strings, True, cap))
    np.testing.assert_allclose(model.decision_function(fresh), expected, atol=1e-9)


@given(st.integers(0, 1000), st.lists(st.text("abc", max_size=9), min_size=1))
def test_random_automata_agree_with_a_plain_walk(seed, strings):
    rng, encoded = np.random.default_rng(seed), encode(strings, tuple("abc"))
    transitions, accepting = rng.integers(4, size=(3, 5, 4), dtype=np.uint8), rng.random((5, 4))
    verdicts = run_automata(transitions, accepting < 0.5, encoded.codes, encoded.offsets)
    for (row, automaton), verdict in np.ndenumerate(verdicts):
        state = 0
        for symbol in strings[row]:
            state = transitions["abc".index(symbol), automaton, state]
        assert verdict == (accepting[automaton, state] < 0.5)


def test_the_universal_kernel_beats_the_majority_on_short_strings():
    train, test = random_strings(400, 4), random_strings(400, 4, seed=1)
    target = ShuffleIdeal("a")
    model = UniversalKernelSVC().fit(train, target.accepts(train))
    truth = target.accepts(test)
    assert model.score(test, truth) > max(truth.mean(), 1 - truth.mean()) + 0.1

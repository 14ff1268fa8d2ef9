import signal
import subprocess
import sys
import threading
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from shufflelab import ShuffleIdeal, SubsequenceSVC, UniversalKernelSVC, subsequence_kernel
from shufflelab.language.strings import encode
from shufflelab.learners.folds import held_out_masks
from shufflelab.learners.kernel import gram as gram_module
from shufflelab.learners.kernel import held_out, machine, universal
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


def test_a_few_large_counts_among_many_small_ones():
    # These share 2^k subsequences, for each k around the point where 32 bits wrap to zero.
    xs = [range(k) for k in range(40)] + [[k, k + 1] for k in range(100, 300, 2)]
    expected = [[2.0 ** len({*x} & {*y}) for y in xs] for x in xs]
    np.testing.assert_array_equal(subsequence_kernel(xs), expected)
    np.testing.assert_array_equal(subsequence_kernel(xs[1:], xs), expected[1:])


def test_capped_counts_stay_exact_past_32_bits():
    # All tokens differ, so the common subsequences are the subsets of the common tokens.
    expected = sum(comb(50, size) for size in range(13))
    assert subsequence_kernel([range(60)], [range(10, 70)], max_length=12) == expected > 2**32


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
            plain = SVC(kernel="precomputed", C=cost).fit(gram[~out][:, ~out], labels[~out])
            wrong += (plain.predict(gram[out][:, ~out]) != labels[out]).sum()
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


@pytest.mark.parametrize("cap", [1, 2, 4, None])
@pytest.mark.slow
def test_the_tuning_solver_finds_the_margins_of_libsvm(cap):
    strings = random_strings(150, 12)
    labels = ShuffleIdeal("ab").accepts(strings) ^ (np.arange(150) % 13 == 0)
    gram, out = subsequence_kernel(strings, None, True, cap), np.arange(150) % 4 == 0
    fold = held_out.Fold(gram.astype(np.float32), labels, out)
    for cost in 0.1, 1, 10, 100, 1000:
        plain = SVC(kernel="precomputed", C=cost, tol=1e-6).fit(gram[~out][:, ~out], labels[~out])
        expected = plain.decision_function(gram[out][:, ~out])
        np.testing.assert_allclose(fold.margins(cost), expected, atol=0.01)


def test_a_kernel_is_left_unsolved_only_if_it_cannot_win(monkeypatch):
    strings = random_strings(200, 16)
    labels = ShuffleIdeal("abc").accepts(strings)
    problem = subsequence_kernel(strings, None, True, 1), labels, held_out_masks(labels, 5), [1]
    (errors,) = held_out.held_out_errors(*problem, to_beat=200)
    assert held_out.held_out_errors(*problem, to_beat=errors) == [errors]
    monkeypatch.delattr(held_out, "Fold")
    assert held_out.held_out_errors(*problem, to_beat=10)[0] > 10


def test_plain_counts_make_the_same_machine_as_in_scikit_learn():
    strings, fresh = random_strings(80, 16), random_strings(30, 16, 1)
    labels = ShuffleIdeal("ab").accepts(strings)
    model = SubsequenceSVC(normalize=False).fit(strings, labels)
    plain = SVC(kernel="precomputed", C=model.C_).fit(subsequence_kernel(strings), labels)
    expected = plain.decision_function(subsequence_kernel(fresh, strings))
    np.testing.assert_allclose(model.decision_function(fresh), expected, atol=1e-9)
    with pytest.raises(ValueError, match="normalize=True"):
        model.fit(random_strings(2, 200), [0, 1])


@pytest.mark.parametrize("learner", [SubsequenceSVC, UniversalKernelSVC])
def test_kept_margins_and_small_pieces_of_work_change_nothing(learner, monkeypatch):
    strings = random_strings(60, 9)
    labels = ShuffleIdeal("a").accepts(strings)
    kept = learner().fit(strings, labels).decision_function(strings)
    monkeypatch.setattr(gram_module, "_CELLS_AT_ONCE", 1000)
    monkeypatch.setattr(held_out, "_ENTRIES_AT_ONCE", 200)
    monkeypatch.setattr(universal, "_MOVES_AT_ONCE", 70_000)
    monkeypatch.setattr(universal, "_PRODUCTS_AT_ONCE", 500_000)
    afresh = learner().fit(strings, labels).decision_function(strings[::-1])[::-1]
    np.testing.assert_allclose(kept, afresh, atol=1e-9)


@pytest.fixture
def ctrl_c():
    """A function that any thread can call to press Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_abandons_a_gram_matrix(ctrl_c, monkeypatch):
    count, calls = gram_module.count_against_block, []

    def interrupted(*arguments):
        calls.append(count(*arguments))
        if len(calls) == 3:
            ctrl_c()

    monkeypatch.setattr(gram_module, "count_against_block", interrupted)
    monkeypatch.setattr(gram_module, "_CELLS_AT_ONCE", 1)
    with pytest.raises(KeyboardInterrupt):
        subsequence_kernel(random_strings(400, 400), random_strings(8, 400, 1), normalize=True)
    assert len(calls) < 400


def test_ctrl_c_does_not_wait_for_libsvm(ctrl_c, monkeypatch):
    released, finished = threading.Event(), threading.Event()

    def deaf_fit(*_):
        ctrl_c()
        released.wait(30)
        finished.set()

    monkeypatch.setattr(machine.SVC, "fit", deaf_fit)
    with pytest.raises(KeyboardInterrupt):
        SubsequenceSVC(C=1).fit(["a", "b"], [0, 1])
    assert not finished.is_set()
    released.set()


@pytest.mark.slow
def test_the_start_method_of_multiprocessing_stays_open():
    program = (
        "import multiprocessing, shufflelab; shufflelab.subsequence_kernel(['ab', 'ba']);"
        "multiprocessing.set_start_method('spawn')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)

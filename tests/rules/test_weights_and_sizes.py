from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln

from shufflelab import RuleListLearner, ScorecardLearner
from shufflelab.common.errors import InputError
from shufflelab.language.motif import Motif
from shufflelab.language.strings import encode
from shufflelab.learners.rules import rule_list
from shufflelab.learners.rules.chains import as_motif
from shufflelab.learners.rules.list_cost import ListCost
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.weights import inclusion_chances

both = pytest.mark.parametrize("make", [RuleListLearner, ScorecardLearner])


def uniform(count, length, symbols="abcdef", seed=0):
    rows = np.random.default_rng(seed).choice(list(symbols), (count, length))
    return ["".join(row) for row in rows]


@both
@pytest.mark.parametrize("heavy", [1000, 1000.5, 1e9])
def test_one_heavy_string_does_not_hide_the_rule(make, heavy):
    target, strings, test = Motif.parse("a:b"), uniform(300, 12), uniform(500, 12, seed=1)
    model = make().fit(strings, target.accepts(strings), [heavy] + [1] * 299)
    assert model.score(test, target.accepts(test)) > 0.99


@both
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_whole_weights_give_the_model_of_repeats(make, class_weight):
    rng, strings = np.random.default_rng(0), uniform(200, 10)
    labels = Motif.parse("a:b").accepts(strings) ^ (rng.random(200) < 0.1)
    weights = rng.integers(4, size=200)
    weighted = make(class_weight=class_weight).fit(strings, labels, weights)
    repeated = make(class_weight=class_weight).fit(
        np.repeat(strings, weights), labels.repeat(weights)
    )
    assert weighted.model_.size
    assert weighted.model_ == repeated.model_


@pytest.mark.parametrize("tokens", [100, 1000])
@pytest.mark.parametrize("distance", [1, 8])
def test_a_scorecard_finds_the_order_of_two_tokens_that_every_string_has(tokens, distance):
    rng = np.random.default_rng(0)
    strings, labels = rng.integers(tokens, size=(900, 20)), rng.integers(2, size=900)
    places = rng.integers(20 - distance, size=900)
    strings[np.arange(900), places] = -1 - labels
    strings[np.arange(900), places + distance] = -2 + labels
    model = ScorecardLearner().fit(strings[:600], labels[:600])
    assert model.score(strings[600:], labels[600:]) == 1


@both
def test_a_long_run_is_found_where_its_parts_are_in_every_string(make):
    strings, labels = uniform(400, 200, "ACGT"), np.arange(400) % 2
    strings[1::2] = [
        s[: i % 190] + "TGACGTCA" + s[i % 190 + 8 :] for i, s in enumerate(strings[1::2])
    ]
    assert make().fit(strings[:200], labels[:200]).score(strings[200:], labels[200:]) > 0.97


def test_the_default_number_of_rules_grows_with_the_classes():
    rng = np.random.default_rng(0)
    strings, labels = rng.integers(100, size=(1000, 10)), np.arange(1000) % 40
    strings[np.arange(1000), rng.integers(10, size=1000)] = 1000 + labels
    assert (
        RuleListLearner().fit(strings[:600], labels[:600]).score(strings[600:], labels[600:]) == 1
    )


def test_a_rule_too_rare_for_the_strings_that_are_searched_is_still_found(monkeypatch):
    monkeypatch.setattr(rule_list, "_MOST_STRINGS", 200)
    strings = uniform(5000, 10)
    strings[:20] = [string + "z" for string in strings[:20]]
    labels = np.array(["ab" in string or "z" in string for string in strings])
    model = RuleListLearner().fit(strings, labels)
    assert model.score(strings, labels) == 1
    assert sum(rule.covered for rule in model.model_.rules) == 5000


def noisy(labels, share):
    return (labels ^ (np.random.default_rng(1).random(len(labels)) < share)).astype(int)


@pytest.mark.parametrize("noise", [0.03, 0.05])
@pytest.mark.parametrize("tighten", [False, True])
def test_a_rare_class_is_found_among_noise_outside_the_strings_searched(
    monkeypatch, noise, tighten
):
    monkeypatch.setattr(rule_list, "_MOST_STRINGS", 1000)
    strings = uniform(8000, 10)
    strings[:12] = [string[:3] + "z" + string[4:] for string in strings[:12]]
    labels = noisy(Motif.parse("a:b").accepts(strings), noise)
    labels[:12] = 2
    model = RuleListLearner(tighten=tighten).fit(strings, labels)
    assert set(map(str, model.model_.motifs)) == {"z", "a:b"}
    assert model.predict(["ccczccc", "cabc", "cbac"]).tolist() == [2, 1, 0]


@pytest.mark.parametrize("label", [0, 1])
def test_an_exception_is_found_among_noise_outside_the_strings_searched(monkeypatch, label):
    monkeypatch.setattr(rule_list, "_MOST_STRINGS", 1000)
    strings = [string.replace("cdefc", "cdefd") for string in uniform(8000, 12)]
    rows = np.flatnonzero(Motif.parse("(start):a").accepts(strings) != label)[:30]
    for row in rows:
        strings[row] = strings[row][: 1 + row % 6] + "cdefc" + strings[row][6 + row % 6 :]
    truth = Motif.parse("(start):a").accepts(strings)
    labels = noisy(truth, 0.05)
    truth[rows] = labels[rows] = label
    assert (RuleListLearner().fit(strings, labels).predict(strings) == truth).all()


def test_the_look_at_surprising_strings_makes_no_rule_of_noise(monkeypatch):
    monkeypatch.setattr(rule_list, "_MOST_STRINGS", 1000)
    strings = uniform(8000, 10)
    model = RuleListLearner().fit(strings, noisy(np.zeros(8000, np.bool_), 0.05))
    assert model.model_.size == 0


def test_rules_from_several_groups_of_classes_are_put_in_order():
    # A string's class is its lowest token, so only one order of the rules is right.
    rng = np.random.default_rng(0)
    labels = np.arange(1500) % 25
    strings = [rng.permutation([low, *rng.integers(low, 40, 4)]).tolist() for low in labels]
    model = RuleListLearner().fit(strings[:1000], labels[:1000])
    assert model.score(strings[1000:], labels[1000:]) > 0.98


def test_many_classes_keep_to_the_limit_on_rules_and_get_none_by_chance():
    strings, labels = uniform(300, 10), np.arange(300) % 30
    assert RuleListLearner().fit(strings, labels).model_.size == 0
    marked = [[*string, f"mark {label}"] for string, label in zip(strings, labels, strict=True)]
    assert len(RuleListLearner(max_rules=4).fit(marked, labels).model_.rules) == 5


def test_too_many_classes_are_refused():
    with pytest.raises(InputError, match="at most 250 classes, but there are 251"):
        RuleListLearner().fit(uniform(251, 10), np.arange(251))


def test_inclusion_chances_add_up_whatever_the_largest_size():
    assert inclusion_chances(np.array([1e6, 1, 1, 2]), 2) == pytest.approx([1, 0.25, 0.25, 0.5])


def test_counts_past_the_table_cost_what_the_formula_says():
    weights = np.array([9e5, 3e5])
    cost = ListCost(Pool(WeightedSample(encode(["a", "b"]), np.arange(2), weights, 2), ties=True))
    expected = gammaln(weights.sum() + 1) - (gammaln(weights + 0.5) - gammaln(0.5)).sum()
    assert cost(()) == pytest.approx(expected, abs=1e-3)


@given(st.lists(st.text("ab", max_size=7), min_size=1, max_size=12))
def test_the_runs_are_those_of_a_plain_loop(strings):
    sample = WeightedSample(
        encode(strings), np.zeros(len(strings), np.intp), np.ones(len(strings)), 1
    )
    runs, found = sample.counted_runs, set()
    for column in range(len(runs.times)):
        chain, holders = runs.chain(column), runs.holders(column).tolist()
        assert np.flatnonzero(as_motif(chain, sample.symbols).accepts(strings)).tolist() == holders
        assert sample.rows(sample.state(chain)).tolist() == holders
        found.add(tuple(holders))
    marked = [f"^{string}$" for string in strings]
    counts = [Counter(s[i:j] for j in range(len(s) + 1) for i in range(j)) for s in marked]
    for run in set().union(*counts):
        for times in range(1, 6):
            holders = tuple(row for row, count in enumerate(counts) if count[run] >= times)
            assert holders in found or not 3 <= len(holders) < len(strings)

"""The search learner finds planted patterns, and invents none."""

import tracemalloc

import numpy as np
import pytest

from shufflelab import SearchLearner, ShuffleIdeal
from shufflelab.common.errors import InputError
from shufflelab.language.hypotheses import parse_hypothesis


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def draw(rng, size, n, alphabet="abcdefgh"):
    return list(map("".join, rng.choice(list(alphabet), (size, n))))


def flipped(rng, labels, noise):
    return labels ^ (rng.random(len(labels)) < noise)


@pytest.mark.parametrize(
    ("n", "size", "noise"), [(16, 1024, 0.1), (56, 1024, 0.2), (128, 1024, 0), (256, 4096, 0.1)]
)
@pytest.mark.slow
def test_it_recovers_random_targets(rng, n, size, noise):
    strings = draw(rng, size, n)
    for target in map(ShuffleIdeal, draw(rng, 3, n // 8)):
        labels = flipped(rng, target.accepts(strings), noise)
        assert SearchLearner().fit(strings, labels).hypothesis_ == target


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize(
    ("text", "n", "options"),
    [
        ("(a|b|d)a(b|c)", 12, {"symbol_sets": True}),
        ("(d|f)(a|f)e(a|b|c)f(a|g|h)(a|d)h", 36, {"symbol_sets": True}),
        ("abcd", 32, {"symbol_sets": True, "max_patterns": 3}),
        ("abab + cdcd + efg", 16, {"max_patterns": 6}),
        ("(a|b)cc + d(e|f)gg", 16, {"symbol_sets": True, "max_patterns": 4}),
    ],
)
@pytest.mark.slow
def test_it_recovers_sets_and_unions_and_adds_nothing(rng, text, n, options, noise):
    strings = draw(rng, 3000, n)
    labels = flipped(rng, parse_hypothesis(text).accepts(strings), noise)
    assert str(SearchLearner(**options).fit(strings, labels).hypothesis_) == text


def test_a_union_keeps_to_max_patterns(rng):
    strings = draw(rng, 1000, 12)
    labels = parse_hypothesis("abc + def + ghg").accepts(strings)
    assert len(SearchLearner(max_patterns=2).fit(strings, labels).hypothesis_.ideals) == 2


def test_a_complement_is_reached_through_positive_label(rng):
    strings = draw(rng, 500, 10, "abcd")
    labels = np.where(parse_hypothesis("abb + cdc").accepts(strings), "bad", "good")
    model = SearchLearner(max_patterns=4, positive_label="bad").fit(strings, labels)
    assert str(model.hypothesis_) == "abb + cdc"
    assert model.predict(["abab", "dcba"]).tolist() == ["bad", "good"]


@pytest.mark.parametrize(
    "options", [{}, {"symbol_sets": True}, {"max_patterns": 4}, {"class_weight": "balanced"}]
)
@pytest.mark.parametrize(("size", "share"), [(60, 0.5), (1000, 0.5), (1000, 0.05)])
def test_random_labels_give_no_long_pattern(rng, options, size, share):
    model = SearchLearner(**options).fit(draw(rng, size, 56), rng.random(size) < share)
    assert sum(map(str.isalpha, str(model.hypothesis_))) <= 3


def test_a_tiny_clean_sample_is_fitted():
    strings = ["the quick fox", "quite a box", "lazy dogs", "jump over", "fix the quay", "xq"]
    assert SearchLearner().fit(strings, [1, 1, 0, 0, 0, 0]).training_error_ == 0


def test_one_long_string_among_mixed_lengths_costs_only_its_length(rng):
    target = ShuffleIdeal("bgafhc")
    strings = [x[: rng.integers(100)] for x in draw(rng, 2000, 100)] + ["ahb" * 300_000]
    labels = target.accepts(strings)
    SearchLearner().fit(strings[:100], labels[:100])
    tracemalloc.start()
    model = SearchLearner().fit(strings, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.hypothesis_ == target
    assert peak < 20 * sum(map(len, strings))


def test_tokens_that_matter_only_by_their_order_are_found_among_thousands(rng):
    rows, tokens = rng.integers(3000, size=(1500, 30)), [2999, 17, 1500, 640]
    for index, row in enumerate(rows):
        places = np.sort(rng.choice(30, 4, replace=False))
        row[places] = tokens if index % 2 else rng.permutation(tokens)
    target = ShuffleIdeal(tokens)
    assert SearchLearner().fit(rows.tolist(), target.accepts(rows.tolist())).hypothesis_ == target


def test_a_common_token_beside_rare_ones_is_found(rng):
    rows = (rng.zipf(1.2, size=(3000, 80)) % 5000).tolist()
    target = ShuffleIdeal([30, 20, 2, 3])
    assert SearchLearner().fit(rows, target.accepts(rows)).hypothesis_ == target


def test_class_weight_finds_a_rare_class_that_is_a_minority_even_inside_its_pattern(rng):
    strings, target = draw(rng, 4000, 24), ShuffleIdeal("hbdga")
    labels = target.accepts(strings) & (rng.random(4000) < 0.2)
    assert not SearchLearner().fit(strings, labels).predict(strings).any()
    for weights in ("balanced", {1: 30}, {"true": 30, "false": 1}):
        assert SearchLearner(class_weight=weights).fit(strings, labels).hypothesis_ == target


@pytest.mark.slow
def test_a_seed_fixes_the_result_where_seeds_matter(rng):
    def fits(strings, labels, seeds):
        learners = (SearchLearner(symbol_sets=True, effort=0.01, random_state=s) for s in seeds)
        return [learner.fit(strings, labels).hypothesis_ for learner in learners]

    def tasks():
        for _ in range(30):
            strings = draw(rng, 500, 40)
            first, second = (ShuffleIdeal(pattern).accepts(strings) for pattern in draw(rng, 2, 7))
            yield strings, flipped(rng, first | second, 0.1)

    task = next(task for task in tasks() if len(set(fits(*task, range(6)))) > 1)
    assert fits(*task, range(6)) == fits(*task, range(6))
    assert len(set(fits(*task, [np.random.RandomState(1) for _ in range(6)]))) == 1


@pytest.mark.parametrize("options", [{}, {"exact": True}, {"symbol_sets": True, "max_patterns": 2}])
def test_empty_strings_give_the_commoner_label(options):
    for labels in ([1, 1, 0], [0, 0, 1]):
        assert SearchLearner(**options).fit([""] * 3, labels).predict(["", "a"])[0] == labels[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_patterns": 0}, "max_patterns must be"),
        ({"exact": "yes"}, "exact must be"),
        ({"effort": -1}, "effort must be"),
        ({"random_state": 0.5}, "random_state must be"),
        ({"class_weight": "even"}, "class_weight must be"),
        ({"class_weight": {1: -1}}, "class_weight must be"),
        ({"class_weight": {"spam": 2}}, "class_weight has 'spam'"),
        ({"exact": True, "tighten": True}, "Drop exact or tighten"),
        ({"exact": True, "symbol_sets": True}, "single patterns without sets"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        SearchLearner(**options).fit(["ab", "ba"], [1, 0])

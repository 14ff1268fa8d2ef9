import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, log_loss, roc_auc_score

from shufflelab import ShuffleIdeal
from shufflelab.common.errors import InputError
from shufflelab.data.mlregtest import SHORT, Language
from shufflelab.language.hypotheses import hypothesis_from_json, parse_hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.product import same_language
from shufflelab.learners.rules.rule_list import RuleListLearner
from shufflelab.learners.rules.scorecard import ScorecardLearner


def draw(count, length=12, alphabet="abcdef", seed=0):
    letters = np.random.default_rng(seed).choice(list(alphabet), (count, length))
    return list(map("".join, letters))


def holds(pattern, strings):
    return Motif.parse(pattern).accepts(strings)


def flipped(labels, share, seed=0):
    return labels ^ (np.random.default_rng(seed).random(len(labels)) < share)


def three_classes(strings):
    return np.select([holds("a:b", strings), ~holds("cd", strings)], ["red", "green"], "blue")


TRAIN, TEST = draw(600), draw(600, seed=1)


@pytest.fixture(params=[RuleListLearner, ScorecardLearner])
def make(request):
    return request.param


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.slow
def test_one_plain_pattern_comes_back_as_just_that(noise):
    strings, target = draw(1000, 56, "abcdefgh"), ShuffleIdeal("hadbcga")
    labels = flipped(target.accepts(strings), noise)
    assert RuleListLearner().fit(strings, labels).hypothesis_ == target
    assert (
        str(RuleListLearner().fit(strings, 1 - labels).model_) == f"has {target} → 0; otherwise 1"
    )


def test_a_handful_of_strings_gives_a_plain_pattern():
    cases = [s.split() for s in ("ship pay", "pay ship", "ship remind pay", "remind pay ship")]
    assert RuleListLearner().fit(cases, [1, 0, 1, 0]).hypothesis_ == ShuffleIdeal(["ship", "pay"])


@pytest.mark.parametrize("pattern", ["a:b", "a{2}b", "(start){4}c", "d:(end)", "a:b c"])
def test_ties_are_found_through_noise(pattern):
    model = RuleListLearner().fit(TRAIN, flipped(holds(pattern, TRAIN), 0.05))
    assert (model.predict(TEST) == holds(pattern, TEST)).all()


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize(
    ("count", "shares"), [(60, [0.5, 0.5]), (400, [0.9, 0.1]), (300, [0.25] * 4)]
)
def test_random_labels_give_no_rule(count, shares, class_weight):
    for seed in range(2):
        labels = np.random.default_rng(seed).choice(len(shares), count, p=shares)
        learner = RuleListLearner(class_weight=class_weight)
        assert learner.fit(TRAIN[:count], labels).model_.size == 0


@pytest.mark.slow
def test_about_one_random_labelling_in_twenty_gets_a_scorecard():
    alarms = 0
    for seed in range(120):
        shares = [[0.5, 0.5], [0.8, 0.2], [0.4, 0.3, 0.3]][seed % 3]
        labels = np.random.default_rng([1, seed]).choice(len(shares), 100, p=shares)
        alarms += ScorecardLearner().fit(draw(100, 8, seed=seed), labels).model_.size > 0
    # 98% of the counts at a rate of 5% lie in this range.
    assert 2 <= alarms <= 12


def test_a_scorecard_is_seldom_empty_where_many_faint_cues_beat_chance():
    rng, alphabet = np.random.default_rng(0), "abcdefghijklmnopqrst"
    strings = draw(4000, 20, alphabet)
    scores = np.array([[s.count(x) for x in alphabet] for s in strings]) @ rng.normal(0, 0.17, 20)
    labels = rng.random(4000) < 1 / (1 + np.exp(scores.mean() - scores))
    parts = np.split(np.arange(3000), 10)
    models = [
        ScorecardLearner().fit([strings[row] for row in rows], labels[rows]) for rows in parts
    ]
    assert sum(model.model_.size > 0 for model in models) >= 7
    assert np.mean([model.score(strings[3000:], labels[3000:]) for model in models]) > 0.55


@pytest.mark.parametrize("pattern", ["a{3}b", "a{4}b", "a{10}b", "c:a{5}b"])
def test_a_wide_gap_is_found(pattern):
    strings = draw(600, 20, "abcdefgh")
    labels, motif = holds(pattern, strings), Motif.parse(pattern)
    assert RuleListLearner().fit(strings, labels).model_.motifs == (motif,)
    assert motif in RuleListLearner().fit(strings, flipped(labels, 0.05)).model_.motifs


@pytest.mark.parametrize(
    ("pattern", "length", "alphabet"), [("a{3}b", 20, "abcdef"), ("a{7}b", 11, "ab")]
)
def test_a_wide_gap_is_not_spelled_out_for_each_symbol_or_place(pattern, length, alphabet):
    strings = draw(600, length, alphabet)
    model = RuleListLearner().fit(strings, holds(pattern, strings)).model_
    assert model.motifs == (Motif.parse(pattern),)


@pytest.mark.parametrize("options", [{}, {"tighten": True}])
def test_wide_gaps_are_found_beside_other_patterns(options):
    strings, patterns = draw(900, 20, "abcdefgh"), ("a{4}b", "c{7}d", "e:f")
    labels = np.any([holds(pattern, strings) for pattern in patterns], axis=0)
    model = RuleListLearner(**options).fit(strings, labels).model_
    assert set(map(str, model.motifs)) == set(patterns)


def test_both_learners_use_a_wide_gap_unless_ties_are_off(make):
    strings, test = draw(600, 20), draw(600, 20, seed=1)
    labels = holds("a{6}b", strings)
    assert make().fit(strings, labels).score(test, holds("a{6}b", test)) > 0.99
    assert all(motif.is_plain for motif in make(ties=False).fit(strings, labels).model_.motifs)


def test_a_piecewise_testable_language_is_learned():
    language, rng = Language(16, 4, 6, piecewise_testable=True), np.random.default_rng(0)
    model = RuleListLearner().fit(*language.balanced(1000, SHORT, rng))
    assert model.score(*language.balanced(1000, SHORT, rng)) >= 0.995


@pytest.mark.slow
def test_tightening_recovers_a_language_that_the_labels_leave_open():
    language = Language(64, 6, 0)
    strings, labels = language.balanced(400, SHORT, np.random.default_rng(0))
    loose, tight = (RuleListLearner(tighten=t).fit(strings, ~labels) for t in (False, True))
    assert not same_language(loose.hypothesis_, language.union, language.alphabet, complement=True)
    assert same_language(tight.hypothesis_, language.union, language.alphabet, complement=True)


def test_tightening_many_classes_adds_no_error():
    labels = np.select([holds("ab", TRAIN), holds("cdc", TRAIN)], [0, 1], 2)
    assert RuleListLearner(tighten=True).fit(TRAIN, labels).score(TRAIN, labels) == 1


def test_a_rule_may_join_tests():
    labels = holds("a:b", TRAIN) & ~holds("cd", TRAIN)
    model = RuleListLearner(max_rules=1).fit(TRAIN, labels).model_
    assert set(map(str, model.rules[0].conditions)) == {"has a:b", "lacks cd"}
    assert (model.rules[0].covered, model.rules[0].precision) == (labels.sum(), 1)


def test_the_limits_on_size_and_ties_hold():
    labels = sum(holds(pattern, TRAIN) * 1 for pattern in ("a:b", "c:d", "e:f", "aaa", "fd")) >= 2
    rules = RuleListLearner(max_rules=2, max_conditions=1, ties=False).fit(TRAIN, labels).model_
    card = ScorecardLearner(max_patterns=4, ties=False).fit(TRAIN, labels).model_
    assert [len(rule.conditions) for rule in rules.rules] == [1, 1, 0]
    assert card.size == 4
    assert all(motif.is_plain for motif in rules.motifs + card.motifs)


def test_a_scorecard_adds_up_faint_cues():
    def chances(strings):
        cues = {"a:b": 1.5, "cc": -1.5, "(start):d": 1.5, "fe": 1, "eee": -1.5}
        return 1 / (1 + np.exp(-sum(w * holds(pattern, strings) for pattern, w in cues.items())))

    strings = draw(3000)
    labels = np.random.default_rng(5).random(3000) < chances(strings)
    for most in (5, 500):
        model = ScorecardLearner(max_patterns=most).fit(strings, labels)
        assert np.abs(model.predict_proba(TEST)[:, 1] - chances(TEST)).mean() < 0.06


def test_many_classes_with_probabilities_reasons_and_json(make):
    model, truth = make().fit(TRAIN, three_classes(TRAIN)), three_classes(TEST)
    probabilities = model.predict_proba(TEST)
    assert model.score(TEST, truth) > 0.99
    assert log_loss(truth, probabilities) < 0.1
    assert (model.decision_function(TEST).argmax(axis=1) == probabilities.argmax(axis=1)).all()
    [why] = model.explain(["ffcdabff"])
    assert (why.label, why.matches[0]) == ("red", (Motif.parse("a:b"), (4, 5)))
    assert "a:b" in why.reason
    loaded = hypothesis_from_json(json.loads(json.dumps(model.model_.to_json())))
    assert (loaded.probabilities(TEST) == probabilities).all()
    assert make().fit(TRAIN, three_classes(TRAIN)).model_ == loaded


@pytest.mark.parametrize("positive", [None, "ham", "spam"])
def test_the_positive_label_changes_the_language_and_not_the_predictions(make, positive):
    labels = np.where(holds("ab", TRAIN), "ham", "spam")
    model = make(positive_label=positive).fit(TRAIN, labels)
    assert (model.predict(TRAIN) == labels).all()
    assert (model.hypothesis_.accepts(TRAIN) == (labels == (positive or "spam"))).all()
    assert roc_auc_score(labels, model.decision_function(TRAIN)) == 1
    if make is RuleListLearner and positive == "ham":
        assert model.hypothesis_ == parse_hypothesis("ab")


def test_sample_weights_choose_between_two_labellings(make):
    labels = np.append(holds("a:b", TRAIN), holds("c:d", TRAIN))
    for weights, pattern in (([1, 0], "a:b"), ([1e-6, 1e-5], "c:d")):
        model = make().fit(TRAIN * 2, labels, np.repeat(weights, 600))
        assert model.score(TEST, holds(pattern, TEST)) > 0.99


def test_class_weights_move_the_threshold(make):
    labels = holds("a:b", TRAIN) & (np.random.default_rng(1).random(600) < 0.3)
    truth = holds("a:b", TEST) & (np.random.default_rng(2).random(len(TEST)) < 0.3)
    scores = [
        balanced_accuracy_score(truth, make(class_weight=weight).fit(TRAIN, labels).predict(TEST))
        for weight in (None, "balanced", {"true": 12})
    ]
    assert scores[0] < 0.65 < 0.75 < min(scores[1:])


def test_progress_is_reported_and_an_interrupted_fit_leaves_no_model(make):
    def interrupt(words):
        assert words
        raise KeyboardInterrupt

    model = make().fit(TRAIN, holds("a", TRAIN))
    with pytest.raises(KeyboardInterrupt):
        model.fit(TRAIN, three_classes(TRAIN), progress=interrupt)
    assert not hasattr(model, "model_")


@pytest.mark.parametrize("strings", [["", "", "", ""], ["a", "a", "a", "a"], ["", "a", "", "a"]])
@pytest.mark.parametrize("labels", [[0, 1, 0, 1], [0, 1, 2, 3], [7, 7, 7, 7]])
def test_degenerate_samples_give_probabilities(make, strings, labels):
    model = make().fit(strings, labels, [1, 1, 1, 0])
    assert model.predict_proba(["", "ab"]).sum(axis=1) == pytest.approx(1)
    assert hypothesis_from_json(model.model_.to_json()) == model.model_


@pytest.mark.parametrize(
    ("parameters", "weights", "cause"),
    [
        ({"ties": "no"}, None, "ties must be"),
        ({"class_weight": {5: 1}}, None, "class_weight has 5"),
        ({"positive_label": 5}, None, "positive_label is 5"),
        ({}, [1], "one number for each"),
        ({}, [1, -1], "never negative"),
    ],
)
def test_bad_arguments_are_refused(make, parameters, weights, cause):
    with pytest.raises(InputError, match=cause):
        make(**parameters).fit(["a", "b"], [0, 1], weights)


def test_a_saved_model_needs_no_scikit_learn():
    code = "import sys, shufflelab.language.hypotheses; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

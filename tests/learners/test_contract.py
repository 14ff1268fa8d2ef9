"""What every exported learner promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

import shufflelab
from shufflelab.language.hypotheses import hypothesis_from_json, parse_hypothesis
from shufflelab.learners.base import PatternLearner
from shufflelab.learners.ngrams import NgramForest, NgramLogistic
from shufflelab.learners.ngrams_lasso import NgramLasso

RNG = np.random.default_rng(0)
STRINGS = ["".join(RNG.choice(list("abc"), 5)) for _ in range(300)]
LABELS = shufflelab.ShuffleIdeal("ab").accepts(STRINGS)
LEARNERS = [getattr(shufflelab, n) for n in shufflelab.__all__ if "Learner" in n or "SVC" in n]
WEIGHED = [kind for kind in LEARNERS if "class_weight" in kind().get_params()]


@pytest.fixture(params=LEARNERS)
def learner(request):
    return request.param()


@pytest.fixture(params=[c for c in LEARNERS if not get_tags(c()).classifier_tags.multi_class])
def binary_learner(request):
    return request.param()


def test_it_learns_an_easy_target_and_survives_clone_and_pickle(learner):
    assert is_classifier(learner)
    with pytest.raises(NotFittedError):
        learner.predict(STRINGS)
    parameters = learner.get_params()
    predicted = learner.fit(STRINGS, LABELS).predict(STRINGS)
    assert (predicted == LABELS).mean() > 0.9
    assert learner.get_params() == parameters
    assert (pickle.loads(pickle.dumps(learner)).predict(STRINGS) == predicted).all()
    assert (clone(learner).fit(STRINGS, LABELS).predict(STRINGS) == predicted).all()
    if isinstance(learner, PatternLearner):
        assert (parse_hypothesis(str(learner.hypothesis_)).accepts(STRINGS) == predicted).all()
    if hasattr(learner, "hypothesis_"):
        assert hypothesis_from_json(learner.hypothesis_.to_json()) == learner.hypothesis_


def test_it_works_in_a_pipeline_under_grid_search(learner):
    pipeline = make_pipeline(FunctionTransformer(lambda xs: [x.lower() for x in xs]), learner)
    grid = {"functiontransformer__func": [lambda xs: ["a"] * len(xs), pipeline[0].func]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise")
    assert search.fit(pd.Series(STRINGS).str.upper(), LABELS).best_score_ > 0.8
    assert search.best_index_ == 1


def test_grid_search_reaches_a_learners_own_parameters():
    pipeline = make_pipeline(FunctionTransformer(), shufflelab.SearchLearner())
    labels = LABELS | shufflelab.ShuffleIdeal("ccc").accepts(STRINGS)
    search = GridSearchCV(pipeline, {"searchlearner__max_patterns": [1, 2]}, cv=2)
    assert (search.fit(STRINGS, labels).best_index_, search.best_score_) == (1, 1)


@pytest.mark.parametrize("pair", [(1, -1), ("+1", "-1"), ("Yes", "no"), ("TRUE", "false")])
def test_known_labels_come_back_as_given(learner, pair):
    expected = np.where(clone(learner).fit(STRINGS, LABELS).predict(STRINGS), *pair)
    assert (learner.fit(STRINGS, np.where(LABELS, *pair)).predict(STRINGS) == expected).all()


@pytest.mark.parametrize("pair", [("ham", "spam"), ("spam", "ham"), (0, 1), ("no", "yes")])
def test_either_of_any_two_labels_may_hold_the_pattern(learner, pair):
    labels = np.where(LABELS, *pair)
    assert learner.fit(STRINGS, labels).score(STRINGS, labels) > 0.9
    if isinstance(learner, PatternLearner):
        assert (learner.positive_label_, str(learner.hypothesis_)) == (pair[0], "ab")


def test_a_named_or_known_positive_class_stands_unless_the_other_is_clearly_better():
    assert shufflelab.GreedyLearner(positive_label=0).fit(STRINGS, LABELS).positive_label_ == 0
    # Either way round it makes one error or none, which is no clear lead.
    few = ["ab", "ba", "a"], ["no", "yes", "yes"]
    assert shufflelab.GreedyLearner().fit(*few).positive_label_ == "yes"


def test_a_continuous_target_is_refused(learner):
    with pytest.raises(ValueError, match="continuous"):
        learner.fit(STRINGS[:4], [0.5, 1.5, 0.5, 1.5])


@pytest.mark.parametrize("kind", [*WEIGHED, NgramLogistic, NgramForest, NgramLasso])
def test_class_weights_and_seeds_are_those_of_scikit_learn(kind):
    strings, labels = ["ab"] * 30, [0, 0, 1] * 10

    def predicted(weights):
        return kind(class_weight=weights).fit(strings, labels).predict(["ab"]).item()

    assert [predicted(w) for w in (None, {1: 9}, {0: 0}, {0: 1, 1: 9, 2: 1})] == [0, 1, 1, 1]
    with pytest.raises(ValueError, match="class_weight has 2"):
        predicted({2: 1})
    if "random_state" in kind().get_params():
        seeded = kind(random_state=np.random.RandomState(0))
        assert seeded.fit(STRINGS, LABELS).score(STRINGS, LABELS) > 0.9


def test_tokens_mixed_lengths_and_new_symbols(learner):
    tokens = [[f"event {symbol}" for symbol in x[: 5 - i % 2]] for i, x in enumerate(STRINGS)]
    labels = shufflelab.ShuffleIdeal(["event a"]).accepts(tokens)
    assert learner.fit([*tokens, []], [*labels, False]).score(tokens, labels) > 0.9
    assert learner.predict([["new"] * 4, []]).shape == (2,)
    assert learner.predict([]).shape == (0,)


@pytest.mark.parametrize("label", [0, 1])
def test_one_class_predicts_that_class(learner, label):
    assert learner.fit(STRINGS[:9], [label] * 9).predict(STRINGS[5:12]).tolist() == [label] * 7


@pytest.mark.parametrize(
    ("strings", "labels", "cause"),
    [
        ("ab", [1, 0], "one string"),
        (["a", "b"], [1], "2 strings but 1 labels"),
        ([[["a"], ["b", "c"]], [["b"]]], [1, 0], "String 0 has a list"),
        (pd.DataFrame({"s": ["a", "b"], "t": ["a", "b"]}), [1, 0], "one column"),
        (["a", "b"], [1, None], "missing"),
        ([], [], "no strings"),
    ],
)
def test_bad_samples_are_refused(learner, strings, labels, cause):
    with pytest.raises(ValueError, match=cause):
        learner.fit(strings, labels)
    with pytest.raises(NotFittedError):
        check_is_fitted(learner)


def test_a_binary_learner_refuses_three_classes_and_is_then_unfitted(binary_learner):
    binary_learner.fit(STRINGS[:30], LABELS[:30])
    with pytest.raises(ValueError, match="3 labels"):
        binary_learner.fit(["a", "b", "c"], [0, 1, 2])
    with pytest.raises(NotFittedError):
        binary_learner.predict(STRINGS)


def test_a_single_column_is_read_as_strings(learner):
    strings, labels = STRINGS[:80], LABELS[:80]
    frame = pd.DataFrame({"s": strings})
    expected = clone(learner).fit(strings, labels).predict(strings)
    assert expected.any()
    learner.fit(frame.to_numpy().tolist(), labels)
    for column in (strings, frame, frame.to_numpy(), frame.to_numpy(str), [[s] for s in strings]):
        assert (learner.predict(column) == expected).all()
    pipeline = make_pipeline(ColumnTransformer([("s", "passthrough", ["s"])]), learner)
    assert (pipeline.fit(frame, labels).predict(frame) == expected).all()


def test_a_string_of_one_word_stays_a_word():
    learner = shufflelab.GreedyLearner().fit([["pay"], ["log in"]] * 5, [1, 0] * 5)
    assert str(learner.hypothesis_) == '"pay"'
    for strings in ([["pay"], ["log in"]], np.array([["pay"], ["log in"]])):
        assert learner.predict(strings).tolist() == [1, 0]


def test_whole_numbers_are_the_same_tokens_as_floats(learner):
    tokens = np.array([[ord(symbol) for symbol in string] for string in STRINGS[:80]])
    expected = learner.fit(tokens, LABELS[:80]).predict(tokens)
    assert expected.any()
    for floats in (tokens.astype(float), list(tokens.astype(np.float32))):
        assert (learner.predict(floats) == expected).all()


@pytest.mark.parametrize("pair", [(1, 0), ("+", "-")])
def test_scores_rank_the_class_that_sorts_last_highest(binary_learner, pair):
    labels = np.where(LABELS, *pair)
    scores = binary_learner.fit(STRINGS, labels).decision_function(STRINGS)
    assert (
        binary_learner.classes_[(scores > 0).astype(int)] == binary_learner.predict(STRINGS)
    ).all()


def test_roc_auc_and_one_vs_rest_work_with_a_pattern_learner():
    learner = shufflelab.SearchLearner()
    assert cross_val_score(learner, STRINGS, LABELS, scoring="roc_auc", cv=2).tolist() == [1, 1]
    # No pattern describes the last class, so it must win where the others do not match.
    strings = [s + end for s, end in zip(STRINGS, ["x", "y", ""] * 100, strict=True)]
    labels = ["has x", "has y", "neither"] * 100
    assert OneVsRestClassifier(learner).fit(strings, labels).predict(strings).tolist() == labels


@pytest.mark.parametrize("kind", [shufflelab.SearchLearner, shufflelab.GreedyLearner])
def test_wrappers_that_recode_the_labels_change_nothing(kind):
    labels = np.where(LABELS, "+", "-")
    assert VotingClassifier([("one", kind())]).fit(STRINGS, labels).score(STRINGS, labels) == 1
    scores = cross_val_predict(kind(), STRINGS, labels, cv=2, method="decision_function")
    assert roc_auc_score(labels == "-", scores) == 1


@pytest.mark.parametrize("kind", [c for c in LEARNERS if "random_state" in c().get_params()])
def test_a_bad_seed_is_refused_before_any_run(kind):
    with pytest.raises(ValueError, match="random_state must be"):
        kind(random_state=-1)._check_parameters()

"""What every exported learner promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import shufflelab
from shufflelab.language.hypotheses import hypothesis_from_json, parse_hypothesis

RNG = np.random.default_rng(0)
STRINGS = ["".join(RNG.choice(list("abc"), 5)) for _ in range(300)]
LABELS = shufflelab.ShuffleIdeal("ab").accepts(STRINGS)


@pytest.fixture(params=[name for name in shufflelab.__all__ if "Learner" in name or "SVC" in name])
def learner(request):
    return getattr(shufflelab, request.param)()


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
    if hasattr(learner, "hypothesis_"):
        assert (parse_hypothesis(str(learner.hypothesis_)).accepts(STRINGS) == predicted).all()
        assert hypothesis_from_json(learner.hypothesis_.to_json()) == learner.hypothesis_


def test_it_works_in_a_pipeline_under_grid_search(learner):
    pipeline = make_pipeline(FunctionTransformer(lambda xs: [x.lower() for x in xs]), learner)
    grid = {f"{pipeline.steps[-1][0]}__positive_label": [None, True]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise")
    assert search.fit(pd.Series(STRINGS).str.upper(), LABELS).best_score_ > 0.8


@pytest.mark.parametrize("pair", [(1, -1), ("+1", "-1"), ("Yes", "no"), ("TRUE", "false")])
def test_known_labels_come_back_as_given(learner, pair):
    expected = np.where(clone(learner).fit(STRINGS, LABELS).predict(STRINGS), *pair)
    assert (learner.fit(STRINGS, np.where(LABELS, *pair)).predict(STRINGS) == expected).all()


def test_other_labels_need_positive_label(learner):
    labels = np.where(LABELS, "ham", "spam")
    with pytest.raises(ValueError, match="positive_label"):
        learner.fit(STRINGS, labels)
    assert (
        learner.set_params(positive_label="ham").fit(STRINGS, labels).score(STRINGS, labels) > 0.9
    )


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
        (["a", "b", "c"], [0, 1, 2], "3 labels"),
        (["a", "b"], [1, None], "missing"),
        ([], [], "no strings"),
    ],
)
def test_bad_samples_are_refused(learner, strings, labels, cause):
    with pytest.raises(ValueError, match=cause):
        learner.fit(strings, labels)

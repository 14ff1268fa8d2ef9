from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from shufflelab.common.errors import InputError
from shufflelab.language.strings import encode
from shufflelab.learners.ngrams import NgramCounts, NgramForest, NgramLogistic
from shufflelab.learners.ngrams_lasso import NgramLasso
from shufflelab.learners.ngrams_tuned import NgramTuned


def ngrams(string, longest):
    spans = [(i, i + n) for n in range(1, longest + 1) for i in range(len(string) - n + 1)]
    return Counter(string[start:end] for start, end in spans)


@given(
    st.lists(st.text("abc", max_size=6), min_size=1).filter(any),
    st.lists(st.text("abcd", max_size=6), min_size=1),
    st.integers(1, 4),
)
def test_counts_are_those_of_a_plain_loop(train, test, longest):
    seen = {ngram for string in train for ngram in ngrams(string, longest)}
    columns = sorted(seen, key=lambda ngram: (len(ngram), ngram))
    expected = [[ngrams(string, longest)[ngram] for ngram in columns] for string in test]
    assert NgramCounts(encode(train), longest).of(encode(test)).toarray().tolist() == expected


@pytest.mark.parametrize("learner", [NgramLogistic(), NgramForest(n_estimators=10)])
def test_baselines_learn_many_classes_of_tokens_and_survive_one_class(learner):
    strings = [["go", "stop"], ["stop", "go"], ["go", "go"]] * 8
    model = clone(learner).fit(strings, ["x", "y", "z"] * 8)
    assert model.predict(strings[:3]).tolist() == ["x", "y", "z"]
    assert model.result_columns() == {"size": 5}
    assert model.predict([]).shape == (0,)
    assert clone(learner).fit(["", ""], [1, 1]).predict(["a"]).tolist() == [1]
    with pytest.raises(InputError, match="max_length must be 1 or more"):
        clone(learner).set_params(max_length=0).fit(strings, [0, 1] * 12)


def test_the_tuned_baseline_chooses_a_length_that_the_labels_need():
    rng = np.random.default_rng(0)
    strings = ["".join(row) for row in rng.choice(list("ab"), (500, 14))]
    labels = np.array(["abba" in string for string in strings])
    model = NgramTuned(cv=3).fit(strings[:300], labels[:300])
    assert model.length_ >= 4
    assert model.score(strings[300:], labels[300:]) > 0.97
    assert NgramTuned(cv=3, max_length=2).fit(strings[:300], labels[:300]).length_ <= 2


def test_the_small_baseline_keeps_the_few_ngrams_that_the_classes_need():
    rng = np.random.default_rng(0)
    strings = ["".join(row) for row in rng.choice(list("abcd"), (900, 12))]
    labels = ["x" if "abc" in s else "y" if s.startswith("d") else "z" for s in strings]
    model = NgramLasso(max_ngrams=2).fit(strings[:600], labels[:600])
    assert model.result_columns() == {"size": 2}
    assert model.score(strings[600:], labels[600:]) == 1


def test_copies_do_not_make_the_tuned_baseline_sure_of_random_labels():
    rng = np.random.default_rng(0)
    strings = ["".join(row) for row in rng.choice(list("abcd"), (200, 10))]
    model = NgramTuned(cv=3).fit(strings[:100] * 4, np.tile(rng.integers(2, size=100), 4))
    assert model.predict_proba(strings[100:]).max(axis=1).mean() < 0.65


@pytest.mark.parametrize("strings", [["", "", "", "", ""], ["a", "ab", "b", "ba", "bb"]])
@pytest.mark.parametrize("labels", [[0, 1, 0, 1, 2], [0, 1, 2, 3, 4], [7] * 5])
@pytest.mark.parametrize("make", [NgramTuned, NgramLasso])
def test_the_tuned_and_small_baselines_survive_tiny_samples(make, strings, labels):
    model = make().fit(strings, labels)
    assert model.predict_proba(["", "abz"]).sum(axis=1) == pytest.approx(1)
    assert model.predict([]).shape == (0,)

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from shufflelab.common.errors import InputError
from shufflelab.language.strings import encode
from shufflelab.learners.ngrams import NgramCounts, NgramForest, NgramLogistic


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

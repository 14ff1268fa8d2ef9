"""Symbols stay apart in a saved model, and in the strings that a study writes out."""

import pytest

from shufflelab import GreedyLearner, load_model, save_model
from shufflelab.data.inputs.labels import Classes
from shufflelab.experiments.learners import export
from shufflelab.models.labelled_data import LabelledData

LETTER, SIGN = "\u00c5", "\u212b"


@pytest.mark.parametrize("with_data", [False, True])
@pytest.mark.parametrize("as_string", [str, lambda symbol: [f"{symbol}s", "x"]])
@pytest.mark.parametrize(("yes", "no"), [(LETTER, SIGN), (SIGN, LETTER), ("\u03a9", "\u2126")])
def test_a_saved_model_tells_apart_what_its_learner_did(tmp_path, yes, no, as_string, with_data):
    strings, labels = [as_string(yes), as_string(no)] * 2, ["yes", "no"] * 2
    learner = GreedyLearner().fit(strings, labels)
    data = LabelledData(strings, labels, Classes.pair("no", "yes")) if with_data else None
    save_model(learner, tmp_path / "model.json", data)
    assert load_model(tmp_path / "model.json").predict(strings).tolist() == labels


@pytest.mark.parametrize(
    ("train", "test", "texts"),
    [
        ([["in", "out"]], [["log in", "in"]], ["in|out\n", "log in|in\n"]),
        ([["in", "out"]], [["in"]], ["in out\n", "in\n"]),
        (["a b"], ["ba"], ["a b\n", "ba\n"]),
    ],
)
def test_strings_are_written_with_a_separator_that_no_token_holds(train, test, texts):
    assert export.as_lines(train, test) == texts

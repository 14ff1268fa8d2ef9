"""Shares as training sizes, test strings of other lengths, and what tuning chooses by."""

import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import train_test_split

from shufflelab.common.errors import InputError
from shufflelab.experiments.learners import report

UNIFORM = {"kind": "uniform", "alphabet": "abc"}
OWN = """
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

fits, tested = [], []

class Spy:
    def __init__(self, answer=0):
        self.answer = answer

    def fit(self, strings, labels):
        fits.append({len(string) for string in strings})

    def predict(self, strings):
        tested.append({len(string) for string in strings})
        return np.full(len(strings), self.answer)

def machine():
    return make_pipeline(CountVectorizer(analyzer="char", lowercase=False), SVC())

def misses(y_true, y_pred):
    return ((y_true == 1) & (y_pred == 0)).mean()
"""


def test_a_share_is_rounded_as_by_scikit_learn_on_each_corpus(finished, labelled):
    corpora = [labelled("small", size=44), labelled("large", size=100)]
    grid = {"corpus": corpora, "train_size": [0.25, 0.5, 1.0]}
    runs = finished(grid=grid, learners="majority", repeats=1).runs
    assert runs["train_strings"].tolist() == [8, 17, 35, 20, 40, 80]
    assert len(train_test_split(range(35), train_size=0.25)[0]) == 8
    assert runs["train_size"].tolist() == [0.25, 0.5, 1] * 2


@pytest.fixture
def book(tmp_path):
    """A corpus whose training half gives 250 strings of 8 symbols, and 125 of 16."""
    (tmp_path / "book.txt").write_text("".join(f"{i:b}" for i in range(999))[:4000])
    return {"kind": "text", "name": "book", "alphabet": "01", "train_files": "book.txt"}


def test_a_share_of_a_text_is_that_of_the_strings_that_it_gives(finished, book):
    keys = {"corpus": book, "learners": "greedy", "test_size": 50}
    results = finished(grid={"n": [8, 16], "train_size": [0.1, 1.0]}, **keys)
    assert results.runs["train_strings"].tolist()[::2] == [25, 250, 12, 125]
    counted = finished("counted", grid={"n": 8, "train_size": [25, 250]}, **keys).runs
    same = ["target", "hypothesis", "train_error", "test_error"]
    assert results.runs.query("n == 8")[same].equals(counted[same])
    assert "train_strings" not in counted
    assert "share of the training strings" in next(report.tables(results)).headings.values()
    with pytest.raises(InputError, match=r"of the 250 training strings is less .* corpus 'book'"):
        finished(grid={"n": 8, "train_size": 0.001}, **keys)


def test_a_fit_on_one_string_is_not_taken_for_that_on_all(finished, book):
    grids = {"one": {"train_size": 1}, "whole": {"train_size": 1.0}}
    keys = {"grid": {"n": 8, "test_n": 9, "target": "1111"}, "test_size": 50, "repeats": 1}
    both = finished(corpus=book, grids=grids, learners=[f"{__name__}:Counter"], **keys).runs
    assert both["model_strings"].tolist() == [1, 250]


class Counter(DummyClassifier):
    def fit(self, strings, labels):
        self.strings_ = len(strings)
        return super().fit(strings, labels)

    def result_columns(self):
        return {"strings": self.strings_}


def test_the_exact_error_follows_a_pattern_of_the_negative_class(finished):
    learners = [{"name": "greedy", "params": {"positive_label": 0}}]
    grid = {"n": 8, "train_size": 200, "target": "abc"}
    runs = finished(corpus=UNIFORM, grid=grid, learners=learners, test_size=3000).runs
    assert runs["exact_error"].tolist() == pytest.approx(runs["test_error"].tolist(), abs=0.03)


def test_one_is_a_string_and_one_point_zero_is_all(finished, labelled):
    grids = {"one": {"train_size": 1}, "whole": {"train_size": 1.0}}
    runs = finished(corpus=labelled(), grids=grids, learners="majority", repeats=1).runs
    assert runs["train_strings"].tolist() == [1, 48]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"train_size": 40}, "only 35 are left .* the corpus 'small'"),
        ({"train_size": 0.02}, "less than one string.* the corpus 'small'"),
        ({"train_size": [0.5, 1]}, "1 is one string, and 1.0 is all"),
        ({"train_size": 2.0}, "a share from 0 to 1.0, not 2.0"),
        ({"train_size": 0.5, "corpus": [UNIFORM]}, "'uniform' generates strings without end"),
        ({"test_n": 8}, "grid.test_n: labelled strings are used as they are"),
        ({"n": 2, "test_n": 3, "corpus": [UNIFORM | {"lengths": [0.5, 0.5]}]}, "suit n = 3 too"),
    ],
)
def test_a_size_that_does_not_fit_is_refused(finished, labelled, grid, message):
    corpora = [labelled("large", size=100), labelled("small", size=44)]
    with pytest.raises(InputError, match=message):
        finished(grid={"corpus": corpora} | grid, learners="majority")


def test_a_fixed_test_set_can_have_fewer_repeats(finished, labelled):
    corpora = [labelled("a", folds=3), labelled("b", test_file=labelled("t", seed=1)["file"])]
    runs = finished(grid={"corpus": corpora}, learners="majority", repeats=3, fixed_test_repeats=1)
    assert runs.runs["corpus"].tolist() == ["a", "a", "a", "b"]


@pytest.mark.parametrize("kind", ["uniform", "product", "text"])
def test_one_fit_is_tested_at_every_length(finished, own_module, tmp_path, kind):
    own_module(OWN)
    (tmp_path / "book.txt").write_text("".join(f"{i:b}" for i in range(999)))
    corpus = {"kind": kind, "alphabet": "01"} | (
        {"train_files": "book.txt"} if kind == "text" else {}
    )
    learners = [{"name": "mine:Spy", "grid": {"answer": [0, 1]}}]
    grid = {"n": 8, "train_size": 40, "target_length": 5}
    keys = {"corpus": corpus, "learners": learners, "test_size": 50}
    runs = finished(grid=grid | {"test_n": [4, 8, 30]}, **keys).runs
    spy = __import__("mine")
    assert spy.fits == [{8}] * 4
    assert spy.tested[::2] == [{4}, {8}, {30}] * 4
    assert runs.groupby(["repeat", "param_answer"])["fit_seconds"].nunique().max() == 1
    # No string of four symbols holds a target of five.
    assert runs.query("test_n == 4")["test_error"].tolist() == [0, 1, 0, 1]
    plain = finished("plain", grid=grid, **keys).runs[["target", "test_error"]]
    assert runs.query("test_n == 8")[list(plain)].to_numpy().tolist() == plain.to_numpy().tolist()


def test_the_exact_error_is_that_on_the_test_length(finished):
    grid = {"n": 8, "train_size": 4, "target": "abca", "test_n": [5, 20]}
    runs = finished(corpus=UNIFORM, grid=grid, learners="greedy", test_size=3000).runs
    assert runs["exact_error"].tolist() == pytest.approx(runs["test_error"].tolist(), abs=0.03)
    assert runs["exact_error"].nunique() > 2


@pytest.mark.parametrize(
    ("keys", "metrics", "chosen"),
    [
        ({}, [], 0),
        ({"tune_metric": "f1"}, [], 1),
        ({"tune_metric": {"name": "mine:misses", "prefer": "higher"}}, [], 0),
        ({"tune_metric": {"name": "mine:misses", "prefer": "lower"}}, [], 1),
        ({"tune_metric": "mine:misses"}, [{"name": "mine:misses", "prefer": "lower"}], 1),
    ],
)
def test_tuning_chooses_by_its_metric(finished, labelled, own_module, keys, metrics, chosen):
    own_module(OWN)
    entry = {"name": "mine:Spy", "tune": {"answer": [1, 0]}} | keys
    corpus = labelled(classes=("no", "no", "yes"))
    runs = finished(corpus=corpus, learners=[entry], metrics=metrics, repeats=1).runs
    assert runs["tuned_answer"].tolist() == [chosen]


def test_a_pipelines_nested_parameters_are_set_and_tuned(finished, labelled, own_module):
    own_module(OWN)
    entry = {
        "name": "mine:machine",
        "params": {"countvectorizer__ngram_range": [1, 2]},
        "tune": {"svc__C": [1e-6, 10]},
    }
    corpus = labelled(classes=("no", "no", "yes"))
    run = finished(corpus=corpus, learners=[entry], repeats=1).runs.iloc[0]
    assert (run["tuned_svc__C"], run["test_error"]) == (10, 0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tune": {"svc__c": [1]}}, "machine has no parameter 'svc__c'. Did you mean 'svc__C'"),
        ({"tune_metric": "f1"}, "tune_metric needs tune"),
        ({"tune": {"svc__C": [1]}, "tune_metric": "f_1"}, "Did you mean 'f1'"),
        ({"tune": {"svc__C": [1]}, "tune_metric": "f1"}, "Use f1_macro"),
        ({"tune": {"svc__C": [1]}, "tune_metric": "neg_log_loss"}, "must have predict_proba"),
    ],
)
def test_tuning_that_cannot_work_is_refused(finished, labelled, own_module, keys, message):
    own_module(OWN)
    with pytest.raises(InputError, match=message):
        finished(corpus=labelled(classes="xyz"), learners=[{"name": "mine:machine"} | keys])

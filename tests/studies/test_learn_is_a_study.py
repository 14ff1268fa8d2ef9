"""`shufflelab learn` evaluates a learner as a study of one corpus does."""

import random

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from shufflelab import PatternFeatures
from shufflelab.analysis.designs import estimate_of
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample
from shufflelab.models.chosen_learner import ChosenLearner
from shufflelab.models.evaluation import Evaluation

UNSURE = """
import numpy as np
from sklearn.dummy import DummyClassifier

class Raises(DummyClassifier):
    def predict(self, strings):
        return np.zeros(len(strings), int)

    def predict_proba(self, strings):
        raise RuntimeError("no idea")

class Flat(Raises):
    def predict_proba(self, strings):
        return np.full(len(strings), 0.5)

class Narrow(Raises):
    def predict_proba(self, strings):
        return np.full((len(strings), 1), 0.5)

class Undefined(Raises):
    def predict_proba(self, strings):
        return np.full((len(strings), 2), np.nan)
"""


@pytest.mark.parametrize("length", [4, 12], ids=["with copies", "distinct"])
def test_the_same_seed_gives_the_same_folds_answers_and_interval(finished, tmp_path, length):
    rng = random.Random(0)
    strings = ["".join(rng.choices("abcd", k=length)) for _ in range(100)]
    rows = [f"{s},{'yes' if ('ab' in s) != (rng.random() < 0.2) else 'no'}" for s in strings]
    (tmp_path / "d.csv").write_text("\n".join(["string,label", *rows]))
    corpus = {"kind": "labelled", "file": "d.csv", "folds": 5}
    results = finished(corpus=corpus, seed=7, repeats=5, learners=["ngram-forest"])

    trial = Evaluation.plan(read_sample(tmp_path / "d.csv", None, Layout()), None, 5, 7, False)
    own = trial.predictions(trial.fits(ChosenLearner("ngram-forest", {}, 7)))
    kept = [results.predictions_of(run_id) for run_id in results.runs["run_id"]]
    assert own.rows.tolist() == [row for fold in kept for row in fold.rows]
    assert own.predicted.tolist() == [label for fold in kept for label in fold.predicted]
    in_study = estimate_of(results, results.runs, "test_error")
    assert trial.error(own).interval() == pytest.approx(in_study.interval())


@pytest.mark.parametrize("name", ["Raises", "Flat", "Narrow", "Undefined"])
def test_bad_probabilities_are_left_out(finished, labelled, own_module, shufflelab, name):
    own_module(UNSURE)
    with pytest.warns(UserWarning, match="predict_proba .* is not used"):
        results = finished(corpus=labelled(), learners=[f"mine:{name}"])
    assert list(results.predictions(results.runs["run_id"][0])) == ["row", "label", "predicted"]
    done = shufflelab("learn", "d.csv", "--learner", f"mine:{name}", "--report", "r.html")
    assert done.stderr.count("is not used") == 1


def test_a_pipeline_predicts_when_no_pattern_is_found():
    pipeline = make_pipeline(PatternFeatures(), LogisticRegression())
    assert pipeline.fit(["ab"] * 9, [1, 1, 0] * 3).predict(["ab", "c"]).tolist() == [1, 1]

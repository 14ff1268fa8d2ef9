"""What a run records: counts, metrics, tuned values and a learner's own columns."""

import numpy as np
import pytest
from sklearn import metrics

from shufflelab.analysis.predictions import Predictions
from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.common.errors import InputError
from shufflelab.entries.metrics import SCORERS_OF_LABELS, SCORERS_OF_SCORES
from shufflelab.evaluation.estimators import check_class_count
from shufflelab.evaluation.fitting import Examples, predict
from shufflelab.evaluation.metrics import needs_of, score
from shufflelab.experiments.learners.run import fit_on, split_of
from shufflelab.pipeline.study_files import load_study

OWN = """
from sklearn.metrics import brier_score_loss, make_scorer
from shufflelab import ShuffleIdeal

def missed(y_true, y_pred):
    return int(((y_true == 1) & (y_pred == 0)).sum())

def longest(model, strings, y_true):
    return max(map(len, strings))

brier = make_scorer(brier_score_loss, response_method="predict_proba")

def squared(y_true, y_pred):
    return ((y_true - y_pred) ** 2).mean()

my_loss = make_scorer(squared, greater_is_better=False)
plain_loss = squared

def scored(y_true, y_score):
    return 0

def broken(y_true, y_pred):
    return y_true[len(y_true)]

def per_alarm(y_true, y_pred):
    return 1 / int(y_pred.sum())

def wordy(y_true, y_pred):
    return "good"

class Fixed:
    seen = []

    def __init__(self, pattern="a"):
        self.hypothesis_ = ShuffleIdeal.parse(pattern)

    def fit(self, strings, labels):
        self.seen.append(set(strings))
        return self

    def predict(self, strings):
        return self.hypothesis_.accepts(strings)

    def result_columns(self):
        return {"steps": len(self.hypothesis_)}

class Raises:
    def __init__(self):
        raise RuntimeError("no\\nlicence")
"""
GRID = {"n": 8, "train_size": 80, "target": "abca"}


def test_metrics_from_the_counts_are_those_from_the_predictions(run_study, study_of, own_module):
    keys = {"grid": GRID | {"noise": 0.1}, "repeats": 1, "learners": ["greedy"]}
    row = run_study(**keys, metrics=["f1", "balanced_accuracy", f"{own_module(OWN)}:missed"]).iloc[
        0
    ]
    (run,) = study_of(**keys).plan(None)
    split = split_of(run.settings, None)
    test = predict(fit_on(run.settings, split).model, Examples(split.test, split.test_labels))
    assert 0 < row["test_error"] == (row["false_positives"] + row["false_negatives"]) / 60
    assert row["test_f1"] == metrics.f1_score(test.truth, test.predicted)
    assert row["test_balanced_accuracy"] == metrics.balanced_accuracy_score(
        test.truth, test.predicted
    )
    assert row["test_missed"] == row["false_negatives"]


def test_counts_serve_any_number_of_classes():
    truth, predicted = np.random.default_rng(0).integers(4, size=(2, 50))
    counted = Predictions.of_counts(Predictions(truth, predicted, 4).columns())
    assert np.array_equal(counted.confusion, metrics.confusion_matrix(truth, predicted))
    expected = metrics.f1_score(truth, predicted, average="macro")
    assert score("f1_macro", counted) == pytest.approx(expected)
    with pytest.raises(InputError, match="Use f1_macro"):
        score("f1", counted)


def test_only_a_metric_that_needs_the_model_changes_a_run(study_of, own_module, tmp_path):
    own = own_module(OWN)
    plain, labels, *scores = (
        next(study_of(metrics=names).plan(tmp_path))
        for names in (
            [],
            ["f1", f"{own}:missed"],
            ["roc_auc"],
            [f"{own}:longest"],
            [f"{own}:brier"],
        )
    )
    assert (labels.settings, labels.modules) == (plain.settings, plain.modules)
    for run in scores:
        assert run.settings != plain.settings
        assert run.id_in("learners") == plain.id_in("learners")


def test_scorers_get_scores_or_probabilities(run_study, own_module):
    own = own_module(OWN)
    names = ["roc_auc", "balanced_accuracy", f"{own}:longest", f"{own}:brier"]
    runs = run_study(grid=GRID, learners=[f"{own}:Fixed", "majority"], metrics=names, repeats=1)
    # The area under a curve with one corner is the balanced accuracy.
    assert runs["test_roc_auc"].tolist() == pytest.approx(runs["test_balanced_accuracy"].tolist())
    assert runs["test_longest"].tolist() == [8, 8]
    assert np.isnan(runs["test_brier"][0])
    assert runs["test_brier"][1] == pytest.approx(runs["test_error"][1])


def test_a_scorer_has_its_own_sign_whatever_it_is_called(study_of, own_module, tmp_path):
    own = own_module(OWN)
    study = study_of(metrics=[f"{own}:{name}" for name in ("my_loss", "plain_loss", "missed")])
    directions = [metric.direction for metric in study.with_directions(tmp_path).metrics]
    assert directions == ["higher", "lower", None]


def test_the_listed_scorers_are_those_of_scikit_learn():
    asks = {name: needs_of(name) for name in metrics.get_scorer_names()}
    assert {name for name in asks if asks[name] != "labels"} == SCORERS_OF_SCORES
    assert asks.keys() >= SCORERS_OF_LABELS


def test_recovery_is_about_the_language_and_not_the_test_set(run_study, own_module):
    patterns = ["abca", "abcabcabc", "a"]
    entry = {"name": f"{own_module(OWN)}:Fixed", "grid": {"pattern": patterns}}
    runs = run_study(grid=GRID, learners=[entry, "majority"], repeats=1)
    assert runs["recovered"].fillna(-1).tolist() == [1, 0, 0, -1]
    assert runs["predicts_one_class"].iloc[[0, 1, 3]].tolist() == [0, 1, 1]
    assert runs["model_steps"].dropna().tolist() == [4, 9, 1]
    # No string of eight symbols contains either pattern.
    grid = GRID | {"target": "abcabcab"}
    unseen = run_study(grid=grid, learners=[entry], repeats=1).iloc[1]
    assert (unseen["test_error"], unseen["recovered"]) == (0, 0)


def test_a_union_with_ties_can_be_a_target(run_study):
    row = run_study(grid=GRID | {"target": "a:b:a+(start):c"}, learners=["rules"], repeats=1).iloc[
        0
    ]
    assert row["target"] == "a:b:a + (start):c"
    assert (row["recovered"], row["exact_error"]) == (1, 0)


def test_tuning_sees_only_training_strings_and_keeps_the_hypothesis(
    run_study, study_of, own_module
):
    own = own_module(OWN)
    entry = {"name": f"{own}:Fixed", "tune": {"pattern": ["cc", "abca", "ab"]}}
    keys = {"grid": GRID, "learners": [entry], "repeats": 1}
    row = run_study(**keys).iloc[0]
    assert (row["tuned_pattern"], row["hypothesis"], row["recovered"]) == ("abca", "abca", 1)
    (run,) = study_of(**keys).plan(None)
    training, seen = set(split_of(run.settings, None).train), __import__(own).Fixed.seen
    assert len(seen) == 3 * 5 + 1
    assert all(strings < training for strings in seen[:-1])
    assert seen[-1] == training


def test_the_recorded_seed_is_the_learners(run_study, study_of):
    learners = [{"name": "sklearn.dummy:DummyClassifier", "params": {"strategy": "uniform"}}]
    seeds = [
        fit_on(run.settings, split_of(run.settings, None)).model.random_state
        for run in study_of(learners=learners).plan(None)
    ]
    assert run_study(learners=learners)["learner_seed"].tolist() == seeds
    assert len(set(seeds)) == 2


def claim(**keys):
    return {"learners": ["greedy", "majority"], "claims": [{"text": "So."} | keys]}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"metrics": ["f_1"]}, "unknown metric 'f_1'. Did you mean 'f1'"),
        ({"metrics": ["f1", "OWN:f1"]}, "two metrics would fill the column test_f1"),
        ({"metrics": ["OWN:error"]}, "test_error is taken"),
        ({"metrics": ["OWN:absent"]}, "cannot import .*absent"),
        ({"metrics": ["OWN:scored"]}, r"if it needs scores, \(model, strings, y_true\)"),
        ({"metrics": ["OWN:broken"]}, r"raised IndexError.*\.py, line 23"),
        ({"metrics": ["OWN:wordy"]}, "must return a number, not 'good'"),
        ({"learners": ["OWN:Raises"]}, r"making Raises raised RuntimeError: no licence \(own"),
        ({"learners": [{"name": "greedy", "tune": {"ration": [1]}}]}, "Did you mean 'ratio'"),
        ({"learners": [{"name": "greedy", "tune": {"ratio": [1, -1]}}]}, "must be a positive"),
        ({"learners": [{"name": "x:Y", "tune": {"a": 1}, "grid": {"a": 1}}]}, "grid and tune"),
        ({"learners": [{"name": "greedy", "corpora": "unifrom"}]}, "Did you mean 'uniform'"),
        ({"baseline": "gready"}, "baseline: .* Did you mean 'greedy'"),
        (claim(better="greedy", than="kernel"), "'kernel' is not among the study's learners"),
        (claim(better="greedy"), "'than' is missing"),
        (claim(at_most=0.1), "'learner' is missing"),
        (claim(learner="greedy"), "exactly one of"),
        (claim(learner="greedy", at_most=1, at={"N": 8}), "no axis 'N'. Did you mean 'n'"),
        (claim(learner="greedy", at_most=1, metric="f1") | {"metrics": "f1"}, "mean 'test_f1'"),
        ({"tables": {"../up": {}}}, "names a file"),
        ({"tables": {"paired": {}}}, "is taken"),
        ({"tables": {"mine": {"labels": {"gredy": "G"}}}}, "Did you mean 'greedy'"),
    ],
)
def test_a_mistake_gets_one_line_before_any_run(run_study, own_module, keys, message):
    own = own_module(OWN)
    for key in {"metrics", "learners"} & keys.keys():
        if isinstance(keys[key], list):
            keys |= {key: [v.replace("OWN", own) if isinstance(v, str) else v for v in keys[key]]}
    with pytest.raises(InputError, match=message) as refusal:
        run_study(**keys)
    assert "\n" not in str(refusal.value)


def test_a_metric_that_divides_by_zero_is_undefined(own_module):
    name = f"{own_module(OWN)}:per_alarm"
    assert score(name, Predictions(np.array([0, 1, 1]), np.array([1, 1, 0]))) / 2 == 0.25
    assert score(name, Predictions(np.array([0, 1]), np.array([0, 0]))) is None


@pytest.mark.parametrize(("name", "variant"), [("f1", "f1_macro"), ("roc_auc", "roc_auc_ovr")])
def test_a_metric_for_two_classes_is_refused_for_three(study_of, name, variant):
    corpus = {"all": {"strings": ["a", "b", "c"], "classes": [0, 1, 2]}}
    study_of(metrics=[name]).check([{"train": "ab", "test": "ba"}, None])
    study_of(metrics=[variant]).check([corpus])
    with pytest.raises(InputError, match=f"is for two classes. Use {variant}"):
        study_of(metrics=[name]).check([corpus])


def test_a_learner_of_two_classes_is_refused_for_three(study_of):
    greedy, rules = study_of(learners=["greedy", "rules"], repeats=1).plan(None)
    check_class_count(rules.settings, 3)
    with pytest.raises(InputError, match="GreedyLearner takes two classes"):
        check_class_count(greedy.settings, 3)


def test_a_learner_runs_only_on_its_corpora(study_of):
    grid = {"n": 8, "corpus": [{"kind": "uniform"}, {"kind": "iid"}]}
    study = study_of(grid=grid, repeats=1, learners=["greedy", {"name": "iid", "corpora": "iid"}])
    planned = [(run.columns["corpus"], run.columns["learner"]) for run in study.plan(None)]
    assert planned == [("uniform", "greedy"), ("iid", "greedy"), ("iid", "iid")]


def test_a_module_that_exits_is_refused(run_study, own_module):
    with pytest.raises(InputError, match=r"calls sys\.exit when it is imported"):
        run_study(learners=[f"{own_module('import sys; sys.exit(0)')}:Model"])


@pytest.mark.parametrize("name", [*shipped_studies(), "template", "every key"])
def test_a_resolved_study_is_the_same_study(name, study_of):
    path = shipped_studies().get(name, BUNDLE / "config" / "template.yaml")
    study = load_study(path)
    if name == "every key":
        entry = {"name": "greedy", "id": "tuned", "tune": {"ratio": [None, 1]}}
        keys = claim(better="tuned", than="greedy", at={"n": 8}) | {"learners": ["greedy", entry]}
        study = study_of(**keys, metrics=["roc_auc", "f1"], tables={"mine": {"learners": "tuned"}})
    again = type(study).model_validate(study.model_dump(mode="json", exclude_none=True))
    assert again == study
    if study.kind == "learners" and name in ("every key", "paper", "distributions-goal"):
        before, after = (
            [r.settings.as_json() for r in s.plan(path.parent)] for s in (study, again)
        )
        assert before == after

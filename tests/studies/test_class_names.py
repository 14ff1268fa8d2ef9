"""Results call classes what the user's file calls them, and learners still see numbers."""

from dataclasses import replace

import pandas as pd
import pytest

from shufflelab.analysis.differences import differences
from shufflelab.analysis.predictions import without_scores
from shufflelab.experiments.learners.export import split_files
from shufflelab.experiments.learners.replay import recovered_run
from shufflelab.language.rule_list import RuleList

OWN = """
from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import Condition, Rule, RuleList

def rule(code, *conditions):
    shares = tuple(float(code == each) for each in range(3))
    return Rule(conditions, (1, 2, 3), shares)

class FirstLetter:
    def fit(self, strings, labels):
        assert set(labels) == {0, 1, 2}
        rules = [rule(code, Condition(Motif.parse(x), True)) for code, x in enumerate("PQ")]
        self.hypothesis_ = RuleList(("0", "1", "2"), None, (*rules, rule(2)))
        return self

    def predict(self, strings):
        return self.hypothesis_.classify(strings)

    def predict_proba(self, strings):
        return self.hypothesis_.probabilities(strings)

class Wordy(FirstLetter):
    def fit(self, strings, labels):
        self.hypothesis_ = "abc"

    def predict(self, strings):
        return [0] * len(strings)

    predict_proba = property()
"""


@pytest.fixture
def of_classes(finished, labelled, own_module):
    own_module(OWN)
    learners = ["mine:FirstLetter", "mine:Wordy", "majority"]
    return lambda *classes: finished(corpus=labelled(classes=classes), learners=learners)


def test_hypotheses_models_predictions_and_exports_have_the_names(of_classes, tmp_path):
    results = of_classes("EI", "IE", "N")
    first, wordy, majority = results.runs["run_id"][:3]
    assert results.runs["hypothesis"][0] == "has P → EI; has Q → IE; otherwise N"
    model = results.model_of(first)
    assert isinstance(model, RuleList)
    assert (model.classes, model.rules[0].counts) == (("EI", "IE", "N"), (1, 2, 3))
    assert (results.model_of(wordy), results.model_of(majority)) == (None, None)
    answers = results.predictions(first)
    assert list(answers)[3:] == ["probability_EI", "probability_IE", "probability_N"]
    in_file = pd.read_csv(tmp_path / "d.csv")["label"][answers["row"]].tolist()
    assert answers["label"].tolist() == answers["predicted"].tolist() == in_file
    with recovered_run(results, first) as (_, split):
        lines = split_files(split, False)["test.csv"].split()[1:]
        assert {(line[0], line[10:]) for line in lines} == {("P", "EI"), ("Q", "IE"), ("R", "N")}
        assert split_files(split, True)["classes.csv"] == "code,class\n0,EI\n1,IE\n2,N\n"


def test_labels_that_count_from_one_are_not_off_by_one(of_classes):
    results = of_classes(1, 2, 3)
    assert results.runs["hypothesis"][0] == "has P → 1; has Q → 2; otherwise 3"
    assert set(results.predictions(results.runs["run_id"][0])["predicted"]) == {1, 2, 3}


def test_older_results_with_numbers_agree_unless_the_model_differs(of_classes):
    results = of_classes("EI", "IE", "N")

    def older(text):
        runs = results.runs.drop(columns="classes")
        is_rules = runs["learner"] == "mine:FirstLetter"
        return replace(
            results, runs=runs.assign(hypothesis=runs["hypothesis"].mask(is_rules, text))
        )

    assert differences(older("has P → 0; has Q → 1; otherwise 2"), results) == []
    assert "hypothesis" in differences(results, older("has P → 1; has Q → 0; otherwise 2"))[0]


def test_a_plain_pattern_needs_no_file(finished):
    grid = {"n": 8, "train_size": 80, "target": "abca"}
    results = finished(corpus={"kind": "uniform", "alphabet": "abc"}, grid=grid, learners="greedy")
    run = results.runs.iloc[0]
    assert str(results.model_of(run["run_id"])) == run["hypothesis"]
    assert not list(results.folder.glob("models*"))
    with pytest.raises(ValueError, match="no run 'x'"):
        results.model_of("x")


def test_predictions_can_be_kept_without_their_scores(of_classes):
    results = of_classes("EI", "IE", "N")
    run_id, path = results.runs["run_id"][0], results.folder / "predictions.npz"
    whole = results.predictions(run_id)
    path.write_bytes(without_scores(path.read_bytes()))
    assert replace(results).predictions(run_id).equals(whole[["row", "label", "predicted"]])

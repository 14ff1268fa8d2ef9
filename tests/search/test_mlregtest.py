"""MLRegTest's languages, their strings, and the kind of study."""

import csv
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shufflelab import RuleListLearner, SearchLearner
from shufflelab.analysis.stated import stated_claims
from shufflelab.analysis.verdicts import decide
from shufflelab.data.mlregtest import LONG, SHORT, Language
from shufflelab.experiments.mlregtest.run import execute
from shufflelab.experiments.mlregtest.schema import MLRegTestStudy
from shufflelab.pipeline.study_files import load_study
from tests.invented import invented


def test_the_languages_are_the_published_ones(shared):
    with (shared("mlregtest") / "languages.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 90
    for row in rows:
        _, size, _, width, _, variant = row["name"].split(".")
        language = Language(int(size), int(width), int(variant))
        assert len(set(language.alphabet)) == int(row["alphabet_size"])
        assert list(map(str, language.union.ideals)) == row["forbidden_subsequences"].split()


def test_the_piecewise_testable_languages_are_the_published_ones(shared):
    with (shared("mlregtest") / "piecewise-testable.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 90
    for row in rows:
        _, size, _, width, _, variant = row["name"].split(".")
        language = Language(int(size), int(width), int(variant), piecewise_testable=True)
        assert list(map(str, language.union.ideals)) == row["has_any"].split()
        assert list(map(str, language.lacking.ideals)) == row["lacks_all"].split()


def test_a_learner_can_be_restricted_to_some_languages(tmp_path):
    only = {"name": "greedy", "only": {"family": "PT", "variant": [1, 4], "width": 2}}
    study = {"grid": {"family": ["SP", "PT"], "alphabet_size": 4}, "learners": ["search", only]}
    rows = [run.columns for run in MLRegTestStudy.model_validate(study).plan(tmp_path)]
    assert sum(row["learner"] == "search" for row in rows) == 60
    restricted = [row["language"] for row in rows if row["learner"] == "greedy"]
    assert restricted == ["04.04.PT.2.1.1", "04.04.PT.2.1.4"]
    with pytest.raises(ValueError, match=r"add it to grid\.family"):
        MLRegTestStudy.model_validate({"learners": [only]})


@pytest.mark.parametrize("piecewise_testable", [False, True])
@pytest.mark.parametrize(
    ("size", "length", "label"), [(4, 5, 0), (4, 4, 1), (16, 3, 1), (16, 2, 0)]
)
def test_draws_are_uniform_within_a_length_and_label(size, length, label, piecewise_testable):
    language, count = Language(size, 2, 4 + 5 * piecewise_testable, piecewise_testable), 40_000
    every = np.array(list(map("".join, product(language.alphabet, repeat=length))))
    expected = set(every[language.accepts(every) == label])
    rng = np.random.default_rng(0)
    drawn = Counter(language.draw(np.full(count, length), np.full(count, label), rng))
    assert set(drawn) == expected
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


def one_edit_apart(x, y):
    if len(x) == len(y):
        return sum(map(str.__ne__, x, y)) == 1
    short, long = sorted((x, y), key=len)
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))


@pytest.mark.parametrize("shape", [(4, 2, 8), (4, 2, 9), (16, 4, 1), (64, 6, 0), (64, 6, 8, True)])
def test_sets_follow_the_protocol_even_where_a_label_is_very_rare(shape):
    language = Language(*shape)
    strings, labels = language.balanced(200, SHORT, np.random.default_rng(0))
    assert (language.accepts(strings) == labels).all()
    assert (language.hypothesis.accepts(strings) == labels).all()
    slots = Counter(zip(map(len, strings), labels, strict=True))
    assert slots == dict.fromkeys(product(SHORT, (False, True)), 10)
    again, _ = language.balanced(200, SHORT, np.random.default_rng(0), set(strings))
    assert not set(again) & set(strings)

    pairs, labels = language.adversarial(100, LONG, np.random.default_rng(0))
    assert len(pairs) == 100
    assert (labels[::2] != labels[1::2]).all()
    assert all(map(one_edit_apart, pairs[::2], pairs[1::2]))


def test_a_study_learns_languages_and_their_complements(tmp_path):
    unions = {"name": "search", "params": {"max_patterns": 5}}
    grid = {"family": ["coSP", "SP", "PT"], "alphabet_size": 16, "width": 2, "variant": 0}
    study = {"grid": grid, "test_size": 200, "learners": [unions, "rules", "majority"]}
    planned = MLRegTestStudy.model_validate(study).plan(tmp_path)
    runs = pd.DataFrame(run.columns | execute(run.settings, None) for run in planned)
    search, rules, majority = (part for _, part in runs.groupby("learner", sort=False))
    assert search["language"].tolist() == [f"16.16.{family}.2.1.0" for family in grid["family"]]
    assert search["hypothesis"].tolist()[:2] == ["ab + cd"] * 2
    assert search["recovered"].tolist() == [1, 1, 0]
    # Most strings of the PT language lack ab, so it is the others that share a pattern.
    assert search["pattern_label"].tolist() == [1, 0, 0]
    assert rules["recovered"].tolist() == [1, 1, 1]
    assert rules["long_true_positives"].tolist() == [100] * 3
    assert (majority["long_error"] == 0.5).all()
    assert majority["recovered"].isna().all()


@pytest.mark.parametrize(("family", "told"), [("coSP", 1), ("SP", 0)])
def test_only_a_learner_with_a_direction_is_told_it(family, told, tmp_path, monkeypatch):
    fitted = []

    def record(model, *_):
        fitted.append(model.positive_label)
        raise StopIteration

    for learner in (SearchLearner, RuleListLearner):
        monkeypatch.setattr(learner, "fit", record)
    grid = {"family": family, "alphabet_size": 4, "width": 2, "variant": 0, "train_size": 20}
    study = {"grid": grid, "test_size": 2, "learners": ["search", "rules"]}
    for run in MLRegTestStudy.model_validate(study).plan(tmp_path):
        with pytest.raises(StopIteration):
            execute(run.settings, None)
    assert fitted == [told, None]


@pytest.mark.parametrize(
    "name", ["mlregtest", "search-long", "search-noise", "search-options", "search-sets"]
)
@pytest.mark.parametrize(("error", "verdict"), [(0.0001, "holds"), (0.3, "fails")])
def test_the_shipped_studies_are_large_enough_to_decide_their_claims(name, error, verdict):
    path = Path(__file__).parents[2] / "config" / "studies" / f"{name}.yaml"
    study = load_study(path)
    runs = pd.DataFrame(run.columns for run in study.plan(path.parent))
    errors = error * np.random.default_rng(0).uniform(1, 1.1, len(runs))
    measures = {claim.metric: errors for claim in study.claims} | {"recovered": 1 - errors}
    provenance = {"name": name, "study": study.model_dump(mode="json"), "axis_columns": [*runs]}
    results = invented(runs.assign(status="ok", **measures), provenance)
    assert {finding.verdict for _, finding in decide(list(stated_claims(results)))} == {verdict}

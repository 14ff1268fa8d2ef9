"""MLRegTest's languages, their strings, and the kind of study."""

import csv
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from shufflelab.experiments.learners.claims.search import claims

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import decide
from shufflelab.data.mlregtest import LONG, SHORT, Language
from shufflelab.experiments.mlregtest.schema import MLRegTestStudy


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
    language, count = Language(size, 2, 4 + 5 * piecewise_testable, piecewise_testable), 60_000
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


@pytest.mark.parametrize("shape", [(4, 2, 8), (16, 4, 1), (64, 6, 0), (64, 6, 8, True)])
def test_sets_follow_the_protocol_even_where_a_label_is_very_rare(shape):
    language = Language(*shape)
    strings, labels = language.balanced(200, SHORT, np.random.default_rng(0))
    assert (language.accepts(strings) == labels).all()
    slots = Counter(zip(map(len, strings), labels, strict=True))
    assert slots == dict.fromkeys(product(SHORT, (False, True)), 10)
    again, _ = language.balanced(200, SHORT, np.random.default_rng(0), set(strings))
    assert not set(again) & set(strings)

    pairs, labels = language.adversarial(100, LONG, np.random.default_rng(0))
    assert len(pairs) == 100
    assert (labels[::2] != labels[1::2]).all()
    assert all(map(one_edit_apart, pairs[::2], pairs[1::2]))


def test_a_study_learns_languages_and_their_complements(shufflelab, tmp_path):
    (tmp_path / "two.yaml").write_text(
        "kind: mlregtest\n"
        "grid: {alphabet_size: 16, width: 4, variant: 2}\n"
        "learners: [{name: search, grid: {max_patterns: [1, 5]}}, majority]\n"
    )
    shufflelab("run", "two.yaml", "--cores", 1)
    folder = tmp_path / "results" / "two"
    runs = Results.read(folder).runs
    unions = runs[runs["param_max_patterns"] == 5]
    assert unions["language"].tolist() == ["16.16.coSP.4.1.2", "16.16.SP.4.1.2"]
    assert set(unions["hypothesis"]) == {"abab + baba + cdcd"}
    assert (unions.filter(like="_error") == 0).all(axis=None)
    assert (runs.loc[runs["learner"] == "majority", "long_error"] == 0.5).all()
    assert "search (max_patterns = 5)" in (folder / "tables" / "error.md").read_text()
    assert (folder / "figures" / "error.png").exists()


def test_claims_are_ours_and_follow_the_errors():
    runs = pd.DataFrame(product((4, 8), range(20)), columns=["target_length", "repeat"])
    runs = runs.assign(learner="search", n=32, noise=0.0, status="ok")
    runs["test_error"] = np.where(runs["target_length"] == 4, 0.001, 0.05)
    made = list(claims(Results(runs, {"name": "search-sets"})))
    assert {claim.source for claim in made} == {"ours"}
    assert [finding.verdict for finding in decide(made)] == ["holds", "fails"]

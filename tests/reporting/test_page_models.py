"""A study's page shows its runs' models whole, and stays small."""

import base64
import gzip
import json
import re
from dataclasses import replace
from itertools import islice, product

import pandas as pd
import pytest

from shufflelab.analysis.results import Results
from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.pages import models as page_models
from shufflelab.reporting.pages.study import render_model
from shufflelab.reporting.pages.tables import runs_table
from tests.invented import invented


def study(hypotheses, params=None, **columns):
    """Two corpora take turns, so that a repeat has two runs."""
    runs = pd.DataFrame({"hypothesis": hypotheses, "learner": "search", "status": "ok", **columns})
    runs = runs.assign(run_id="r" + runs.index.astype(str), repeat=runs.index // 2)
    runs["corpus"] = runs.index.map(lambda place: "ab"[place % 2])
    learners = [{"name": "search", "params": params or {}}]
    return invented(runs, {"study": {"learners": learners}, "axis_columns": ["corpus", "learner"]})


def union(count, first="a"):
    patterns = islice(product("abcdefgh", repeat=3), count)
    return " + ".join(first + "".join(pattern) for pattern in patterns)


def kept(results):
    models = page_models.page_models(results, render_model)
    return models, json.loads(gzip.decompress(base64.b64decode(models.address.split(",")[1])))


def plain(markup):
    return " ".join(re.sub("<.*?>", "", markup).split())


def test_a_long_model_is_whole_and_no_cell_holds_a_part_of_it():
    results = study([union(500), "ab"], classes='["ham", "spam"]')
    models, _ = kept(results)
    assert models.first.count("→ <b>spam</b>") == 500
    assert set(union(500).split(" + ")) < set(re.findall("<code>(.*?)</code>", models.first))
    table = runs_table(results, None)
    assert [row[table.models_column] for row in table.rows] == ["(too long for a cell)", "ab"]


@pytest.mark.parametrize(
    ("keys", "otherwise"),
    [({}, "ham"), ({"params": {"positive_label": 0}}, "spam"), ({"pattern_label": 0}, "spam")],
)
def test_the_patterns_lead_to_the_class_that_the_learner_was_told(keys, otherwise):
    models, _ = kept(study(["ab"], classes='["ham", "spam"]', **keys))
    assert f"Otherwise → {otherwise}" in plain(models.first)


def test_the_first_repeats_are_kept_when_not_all_fit(monkeypatch):
    monkeypatch.setattr(page_models, "_MOST_LINES", 40)
    results = study([union(10, first) for first in "pqrstp"])
    models, content = kept(replace(results, runs=results.runs[::-1]))
    assert sorted(content["runs"]) == ["r0", "r1", "r2", "r3", "r5"]
    assert (len(content["models"]), models.left_out) == (4, 1)
    assert models.menu == {"r0": "a, search, repeat 0", "r1": "b, search, repeat 0"}


def test_rule_lists_with_one_text_keep_their_own_counts_and_are_in_words(monkeypatch):
    def model_of(_, run_id):
        counts = (0, 3) if run_id == "r0" else (1, 4)
        first = Rule((Condition(Motif.parse("a:b"), True),), counts, (0, 1))
        return RuleList(("0", "1"), 1, (first, Rule((), (2, 0), (1, 0))))

    monkeypatch.setattr(Results, "model_of", model_of)
    _, content = kept(study(["has a:b → 1; otherwise 0"] * 2))
    first, second = map(plain, content["models"])
    assert "directly after it b → positive a:b In training it decided 3 strings" in first
    assert "decided 5 strings, 80% of them positive" in second


def test_a_study_that_lists_no_learners_shows_its_models(reference):
    results = open_results(reference("sensitivity"))
    shown = page_models.page_models(results, lambda view, text=None: "a model")
    assert shown.first == "a model"
    assert shown.menu

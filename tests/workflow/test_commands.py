import json
import re

import jsonschema
import pandas as pd
import pytest
import yaml

from shufflelab import GreedyLearner, ShuffleIdeal
from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.pipeline.json_schema import json_schema


def test_export_gives_the_data_that_the_learner_saw(lab, shufflelab):
    lab.write(learners=["greedy"], grid={"n": 12, "train_size": 60, "noise": 0.1})
    lab.run()
    (lab.folder / "study.yaml").unlink()
    row = lab.rows().iloc[1]
    for form in ("csv", "abbadingo"):
        shufflelab("export", "results/study", row["run_id"], "--output", "out", "--format", form)
    train, test = (pd.read_csv(lab.folder / "out" / f"{part}.csv") for part in ("train", "test"))
    target = ShuffleIdeal.parse((lab.folder / "out" / "target.txt").read_text())
    assert str(target) == row["target"]
    assert (target.accepts(test["string"]) == test["label"]).all()
    assert (target.accepts(train["string"]) != train["label"]).any()
    model = GreedyLearner().fit(train["string"], train["label"])
    assert 1 - model.score(test["string"], test["label"]) == pytest.approx(row["test_error"])

    size, first, *_ = (lab.folder / "out" / "train.abbadingo").read_text().splitlines()
    codes = [str("abcd".index(symbol)) for symbol in train["string"][0]]
    assert (size, first.split()) == ("60 4", [str(train["label"][0]), "12", *codes])
    assert "no run 'nope'" in shufflelab("export", "results/study", "nope", code=1).stderr
    lost = shufflelab("export", "results/study", row["run_id"], "--cache", "gone", code=1)
    assert "Run the study study again" in lost.stderr


def test_new_writes_a_study_and_overwrites_none(shufflelab):
    shufflelab("new", "my study")
    assert "60 runs, 0 cached" in shufflelab("run", "my study.yaml", "--dry-run").stdout
    assert "exists already" in shufflelab("new", "my study.yaml", code=1).stderr
    assert "reserved" in shufflelab("new", "all", code=1).stderr


def test_draw_labels_the_automaton(shufflelab, tmp_path):
    shufflelab("draw", "(a|b|d)a(b|c)", "--output", "figure.svg")
    assert "a, b, d" in (tmp_path / "figure.svg").read_text()
    assert ".pdf, .png or .svg" in shufflelab("draw", "a", "--output", "a.doc", code=1).stderr


def test_the_schema_admits_the_shipped_studies_and_no_unknown_key(shufflelab):
    for path in [*shipped_studies().values(), BUNDLE / "config" / "template.yaml"]:
        study = yaml.safe_load(path.read_bytes())
        jsonschema.validate(study, json_schema(study.get("kind", "learners")))
    with pytest.raises(jsonschema.ValidationError, match="repeets"):
        jsonschema.validate(study | {"repeets": 1}, json.loads(shufflelab("schema").stdout))


def test_the_manual_shows_the_real_rule_graph(shufflelab):
    # A graph starts no job, so nothing is fetched.
    source = "--nsf-source", "http://127.0.0.1"
    graph = shufflelab("run", "paper", *source, "--", "--rulegraph", "dot").stdout
    rules = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    edges = {(rules[a], rules[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph)}
    page = (BUNDLE / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert edges == set(re.findall(r"(\w+) --> (\w+)", page))

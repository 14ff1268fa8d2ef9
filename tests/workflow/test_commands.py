import json

import jsonschema
import pytest
import yaml

from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.pipeline.json_schema import json_schema


def test_new_writes_a_study_and_overwrites_none(shufflelab):
    shufflelab("new", "my study")
    assert "60 runs, 0 cached" in shufflelab("run", "my study.yaml", "--dry-run").stdout
    assert "exists already" in shufflelab("new", "my study.yaml", code=1).stderr
    assert "reserved" in shufflelab("new", "all", code=1).stderr


def test_draw_labels_the_automaton(shufflelab, tmp_path):
    shufflelab("draw", "(a|b|d)a(b|c)", "--output", "figure.svg")
    assert "a, b, d" in (tmp_path / "figure.svg").read_text()
    shufflelab("draw", "ab", "--output", "figure.svg")
    (tmp_path / "mine.svg").write_text("mine")
    assert "--overwrite" in shufflelab("draw", "ab", "--output", "mine.svg", code=1).stderr
    assert ".pdf, .png or .svg" in shufflelab("draw", "a", "--output", "a.doc", code=1).stderr


def test_the_schema_admits_the_shipped_studies_and_no_unknown_key(shufflelab):
    for path in [*shipped_studies().values(), BUNDLE / "config" / "template.yaml"]:
        study = yaml.safe_load(path.read_bytes())
        jsonschema.validate(study, json_schema(study.get("kind", "learners")))
    with pytest.raises(jsonschema.ValidationError, match="repeets"):
        jsonschema.validate(study | {"repeets": 1}, json.loads(shufflelab("schema").stdout))

"""The files in v1/ stand for the first release and what users stored with it.

Never edit them to make a test pass.
"""

import inspect
import json
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
import typer
import yaml

from shufflelab.cli.main import app
from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.common.fingerprint import digest
from shufflelab.pipeline.json_schema import json_schema
from shufflelab.pipeline.opening import open_results
from shufflelab.pipeline.study_files import load_study
from shufflelab.workflow.settings import Settings
from tests.examples import run_examples

STORED = Path(__file__).with_name("v1")
INTERFACE = json.loads((STORED / "interface.json").read_bytes())


def run_ids(path):
    study = load_study(path)
    return sorted(run.id_in(study.kind) for run in study.plan(path.parent))


def keys_of(schema, node, prefix=""):
    if "$ref" in node:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]]
    for key, value in node.get("properties", {}).items():
        yield prefix + key
        yield from keys_of(schema, value, f"{prefix}{key}.")
    choices = [*node.get("anyOf", []), *node.get("oneOf", [])]
    for inner in (*choices, node.get("items"), node.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from keys_of(schema, inner, prefix)


def test_stored_results_are_redrawn(shufflelab, tmp_path):
    shufflelab("plot", STORED, "--output", tmp_path)
    errors = pd.read_csv(tmp_path / "tables" / "error.csv")
    assert errors["greedy"].tolist() == ["0.000 (0.000–0.035)", "0.082 (0.041–0.086)"]


def test_a_stored_study_plans_the_runs_of_its_stored_results():
    assert run_ids(STORED / "one.yaml") == sorted(open_results(STORED).runs["run_id"])


@pytest.mark.parametrize(("name", "expected"), INTERFACE["run_ids"].items())
def test_the_shipped_studies_keep_their_run_ids(name, expected):
    assert digest(run_ids(STORED / "studies" / f"{name}.yaml")) == expected


def test_commands_keep_their_flags():
    commands = typer.main.get_command(app).commands
    for name, flags in INTERFACE["flags"].items():
        assert set(flags) <= {flag for option in commands[name].params for flag in option.opts}


def test_config_keys_and_study_keys_remain():
    config = yaml.safe_load((BUNDLE / "config" / "config.yaml").read_bytes())
    assert set(INTERFACE["config_keys"]) <= config.keys()
    for kind, keys in INTERFACE["study_keys"].items():
        schema = json_schema(kind)
        assert set(keys) <= set(keys_of(schema, schema))


def test_exports_keep_their_arguments_in_order():
    for module, exports in INTERFACE["exports"].items():
        for name, before in exports.items():
            now = inspect.signature(getattr(import_module(module), name)).parameters
            by_position = [key for key in now if now[key].kind != now[key].KEYWORD_ONLY]
            kept = [key for key in before if key in by_position]
            assert set(before) <= now.keys()
            assert by_position[: len(kept)] == kept


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(STORED.glob("examples/*.md")), ids=lambda page: page.stem)
def test_the_examples_of_its_manual_run(page, tmp_path, monkeypatch):
    run_examples(page, tmp_path, monkeypatch)


def test_no_later_shipped_study_hides_a_users_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in shipped_studies().keys() - INTERFACE["run_ids"].keys():
        (tmp_path / f"{name}.yaml").touch()
        assert Settings.from_config({"study": name}).studies == [tmp_path / f"{name}.yaml"]

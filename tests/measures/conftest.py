import sys

import pandas as pd
import pytest
import yaml

from shufflelab.experiments.learners import run as runner
from shufflelab.pipeline.study_files import load_study
from tests.invented import invented

SMALL = {
    "corpus": {"kind": "uniform", "alphabet": "abc"},
    "grid": {"n": 8, "train_size": 80},
    "test_size": 60,
    "repeats": 2,
    "learners": ["greedy"],
}


@pytest.fixture
def study_of(tmp_path):
    """A small study with these keys changed."""

    def load(**keys):
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(SMALL | keys, sort_keys=False))
        return load_study(tmp_path / "study.yaml")

    return load


@pytest.fixture
def run_study(study_of, tmp_path):
    """Check and run a small study in this process, and return its rows."""

    def run(**keys):
        study = study_of(**keys)
        study.check()
        runs = list(study.plan(tmp_path))
        for planned in runs:
            runner.check(planned.settings, None)
        rows = [planned.columns | runner.execute(planned.settings, None) for planned in runs]
        return pd.DataFrame(study.measured([{"status": "ok"} | row for row in rows]))

    return run


@pytest.fixture
def own_module(tmp_path, monkeypatch, request):
    """Save a module of the user's beside the study, and return its name."""
    name = f"own_{abs(hash(request.node.nodeid))}"

    def save(source):
        (tmp_path / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        return name

    yield save
    sys.modules.pop(name, None)


@pytest.fixture
def made_up():
    """Results from rows that hold axes, `learner`, `repeat` and measures."""

    def results(rows, axes=("n",), **study):
        runs = pd.DataFrame([{"status": "ok", "train_size": 9} | row for row in rows])
        parameters = [name for name in runs if name.startswith("param_")]
        provenance = {
            "name": "made-up",
            "study": {"figures": {"average": "mean"}, **study},
            "notes": {"axes": {"": list(axes)}},
            "corpora": {},
            "axis_columns": [*axes, *runs.filter(["learner", "estimator"]), *parameters],
        }
        runs = runs.assign(run_id=[f"r{number}" for number in range(len(runs))], hypothesis=None)
        return invented(runs.assign(machine="here", threads=1), provenance)

    return results

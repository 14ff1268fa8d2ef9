"""The files in v1/ stand for what users have stored. Never edit them to make a test pass."""

from pathlib import Path

import pandas as pd

from shufflelab.studies.results import Results
from shufflelab.studies.settings import Settings
from shufflelab.studies.workplan import Workplan

STORED = Path(__file__).with_name("v1")


def test_stored_results_are_redrawn(shufflelab, tmp_path):
    shufflelab("plot", STORED, "--output", tmp_path)
    errors = pd.read_csv(tmp_path / "tables" / "error.csv")
    assert errors["greedy"].tolist() == ["0.000 (0.000–0.035)", "0.082 (0.041–0.086)"]


def test_a_stored_study_plans_the_same_runs(tmp_path):
    config = {"study": STORED / "one.yaml", "cache": tmp_path, "output": tmp_path}
    (study,) = Workplan(Settings.from_config(config)).studies
    planned = {run["run_id"] for batch in study.batches for run in batch["runs"]}
    assert planned == set(Results.read(STORED).runs["run_id"])

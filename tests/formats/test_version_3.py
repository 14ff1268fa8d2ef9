"""The files in v3/ were made by release 0.3.0, and those in v4/ by 0.4.0. Never edit them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from shufflelab import load_results
from shufflelab.analysis.kept_models import is_cut

THREE, FOUR = Path(__file__).with_name("v3") / "three", Path(__file__).with_name("v4") / "four"


@pytest.mark.parametrize(("folder", "version"), [(THREE, 2), (FOUR, 3)])
def test_a_folder_opens_with_its_predictions_and_models(folder, version):
    results = load_results(folder)
    assert (results.provenance["format"], len(results.runs)) == (version, 18)
    for run in results.runs.itertuples():
        answers = results.predictions(run.run_id)
        assert (answers["predicted"] != answers["label"]).mean() == pytest.approx(run.test_error)
        if run.learner == "scorecard":
            assert str(results.model_of(run.run_id)) == run.hypothesis


def test_a_long_model_is_not_written_out_in_the_table_of_runs():
    stored = pd.read_csv(FOUR / "runs.csv")["hypothesis"].dropna()
    assert stored.map(is_cut).any()
    assert stored.str.len().max() <= 1000 < load_results(FOUR).runs["hypothesis"].str.len().max()


def test_run_ids_have_stayed_the_same():
    assert load_results(THREE).runs["run_id"].equals(load_results(FOUR).runs["run_id"])


def test_a_password_that_an_earlier_release_stored_is_not_passed_on(tmp_path):
    path = shutil.copytree(THREE, tmp_path / "three") / "provenance.json"
    record = json.loads(path.read_text())
    file = {"url": "https://ada:hunter2@example.org/visits.csv", "sha256": "0" * 64}
    record["study"]["grid"]["corpus"][0]["file"] = file
    path.write_text(json.dumps(record))
    opened = json.dumps(load_results(path.parent).provenance)
    assert "https://example.org/visits.csv" in opened
    assert "hunter2" not in opened


def test_a_folder_of_0_3_is_redrawn_and_its_corrected_split_is_named(shufflelab, tmp_path):
    shutil.copytree(THREE.parent, tmp_path, dirs_exist_ok=True)
    printed = shufflelab("reproduce", "three", "--output", "again", code=1).stdout
    assert "The split by time has been corrected" in printed
    assert "runs on by-day differ" in printed
    assert "statistical tests for such data have been corrected" in printed
    then, now = (load_results(tmp_path / name).runs for name in ("three", "again/three"))
    kept = (then["corpus"] == "random") & (then["learner"] != "scorecard")
    assert then["test_error"][kept].equals(now["test_error"][kept])

    shufflelab("plot", "three")
    assert "The scorecard beats the majority" in (tmp_path / "three/report.html").read_text()
    assert not list(tmp_path.rglob("*.edited*"))

"""The files in v2/ were made by release 0.2.0. Never edit them to make a test pass."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from shufflelab import load_results

STORED = Path(__file__).with_name("v2")


def test_its_model_predicts_as_it_did(shufflelab):
    done = shufflelab("predict", STORED / "scorecard.json", STORED / "test.csv", "--probabilities")
    assert done.stdout == (STORED / "predicted.csv").read_text()


def test_its_results_give_no_p_value_for_a_test_file():
    results = load_results(STORED / "two")
    assert [corpus.split_copies for corpus in results.corpus_entries] == [True, True]
    p_values = results.paired().set_index("corpus")["p_value"]
    assert p_values.isna().to_dict() == {"copies": False, "fixed": True}
    with pytest.raises(ValueError, match="no predictions"):
        results.predictions(results.runs["run_id"][0])


@pytest.mark.slow
def test_its_results_are_redrawn_and_reproduced(shufflelab, tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    shufflelab("plot", "two", "--output", "redrawn")
    verdicts = pd.read_csv(tmp_path / "redrawn" / "tables" / "claims.csv")["verdict"]
    assert verdicts.tolist()[1:] == ["undecided", "not tested"]
    printed = shufflelab("reproduce", "two").stdout
    assert "agree in all 24 runs" in printed
    assert "older tests" in printed

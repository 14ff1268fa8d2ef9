"""What a result means is declared, and never read off a name or a path."""

import shutil
import warnings
from dataclasses import replace

import pandas as pd
import pytest

from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json, write_json
from shufflelab.experiments.claims import index_files
from shufflelab.experiments.learners import report
from shufflelab.pipeline.opening import open_results
from shufflelab.pipeline.plan import StudyPlan
from shufflelab.pipeline.redrawing import drawn_studies
from shufflelab.pipeline.study_files import load_study
from shufflelab.reporting.tables.claims import study_claims

MINE = """
from sklearn.dummy import DummyClassifier
from sklearn.metrics import brier_score_loss, get_scorer, make_scorer

def miss_rate(y_true, y_pred):
    return ((y_true == 1) & (y_pred == 0)).mean()

auc = get_scorer("roc_auc")
brier: object = make_scorer(
    brier_score_loss, response_method="predict_proba", greater_is_better=False
)

class Says(DummyClassifier):
    def result_columns(self):
        return {"brier_score": self.constant, "fit_loss": self.constant}
"""
PLANTED = {"corpus": {"kind": "uniform", "alphabet": "abc"}, "grid": {"n": 8, "train_size": 60}}
SAYING = [
    {"name": "mine:Says", "id": f"says-{c}", "params": {"strategy": "constant", "constant": c}}
    for c in (0, 1)
]


def tables_of(results):
    return {table.name: table for table in report.tables(results)}


@pytest.mark.parametrize(("prefer", "bold"), [(None, set()), ("lower", {(0, 2)})])
def test_only_a_measure_with_a_direction_has_a_best(finished, own_module, tmp_path, prefer, bold):
    own_module(MINE)
    claim = {"text": "So.", "better": "says-1", "than": "says-0", "metric": "test_miss_rate"}
    results = finished(
        **PLANTED,
        repeats=6,
        learners=SAYING,
        metrics=[{"name": "mine:miss_rate", "prefer": prefer}],
        tables={"missed": {"metric": "test_miss_rate"}},
        claims=[claim],
    )
    assert tables_of(results)["missed"].bold == bold
    [(_, finding)] = study_claims(results, report)
    assert (finding.verdict == "not tested") == (prefer is None)
    assert results.paired(metric="test_miss_rate")["wins"].isna().all() == (prefer is None)
    doubts = StudyPlan(load_study(tmp_path / "study.yaml"), tmp_path, tmp_path).doubts
    keys = [doubt.partition(":")[0] for doubt in doubts]
    assert keys == ([] if prefer else ["metrics", "tables.missed", "claims[0]"])


def test_a_learners_column_is_ranked_only_with_a_direction(finished, own_module, labelled):
    own_module(MINE)
    results = finished(
        grid={"corpus": [labelled(name) for name in "xyz"]},
        learners=SAYING[::-1],
        tables={"by-brier": {"kind": "ranks", "metric": "model_brier_score"}},
    )
    assert tables_of(results)["by-brier"].frame.empty
    with pytest.raises(InputError, match="add prefer"):
        results.ranks("model_brier_score")
    with warnings.catch_warnings(action="ignore"):  # Three data sets decide nothing.
        assert results.ranks("model_brier_score", prefer="lower")["learner"][0] == "says-0"
        assert results.ranks("model_fit_loss")["learner"][0] == "says-0"


def test_tuning_needs_a_direction(finished, own_module):
    own_module(MINE)
    tuned = {"name": "greedy", "tune": {"ratio": [1, 2]}, "tune_metric": "mine:miss_rate"}
    with pytest.raises(InputError, match=r"tune_metric: .* add prefer"):
        finished(**PLANTED, learners=[tuned])


@pytest.mark.parametrize("is_planted", [True, False])
def test_a_scorer_works_however_it_was_made(finished, own_module, labelled, is_planted):
    own_module(MINE)
    data = PLANTED if is_planted else {"corpus": labelled()}
    names = ["roc_auc", "neg_brier_score", "mine:auc", "mine:brier"]
    results = finished(**data, learners=["ngram-logistic"], metrics=names)
    for ours, theirs in ("test_auc", "test_roc_auc"), ("test_brier", "test_neg_brier_score"):
        assert results.runs[ours].tolist() == pytest.approx(results.runs[theirs].tolist())
        assert results.measure(ours).better == "higher"


@pytest.mark.slow
def test_a_copy_of_a_folder_is_listed_beside_it(finished, tmp_path):
    folder = finished("t", **PLANTED, learners=["majority"]).folder
    shutil.copytree(folder, folder.with_name("t-old"))
    files = index_files(drawn_studies(folder.parent, False)[0], folder.parent / "all")
    for name in "t", "t-old":
        assert f'href="../{name}/report.html"' in files["report.html"]
        assert f"reports/{name}/report.html".encode() in files["reports.zip"]


def test_a_damaged_record_is_refused_where_it_is_opened(finished):
    folder = finished(**PLANTED, learners=["majority"]).folder
    record = read_json(folder / "provenance.json")
    record["study"]["learners"] = [{"id": "nameless"}]
    write_json(folder / "provenance.json", record)
    with pytest.raises(InputError, match=r"damaged at study\.learners\.0\.name"):
        open_results(folder)


def test_a_measure_may_be_called_anything(finished):
    """The same numbers give the same table, under a name that suggests the opposite."""
    results = finished(**PLANTED, repeats=6, learners=["greedy", "majority"])
    kind = replace(results.kind, measures={"accuracy": results.measure("test_error")})
    renamed = replace(results, runs=results.runs.rename(columns={"test_error": "accuracy"}))
    pd.testing.assert_frame_equal(
        replace(renamed, kind=kind).paired(metric="accuracy"), results.paired()
    )

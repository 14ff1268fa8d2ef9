"""Two variants of a study side by side, and a study with some of its learners left out."""

import base64
import re
import sys

import pandas as pd
import pytest

from shufflelab import load_results
from shufflelab.cli.main import main
from shufflelab.common.errors import InputError
from shufflelab.experiments.learners import report
from shufflelab.reporting.tables.claims import claims_table, study_claims
from shufflelab.reporting.tables.files import render_tables

PLANTED = {
    "corpus": {"kind": "uniform", "alphabet": "abc"},
    "grid": {"n": [8, 10], "train_size": 30},
    "test_size": 50,
}


def guesser(answer, **keys):
    params = {"strategy": "constant", "constant": answer}
    return {"name": "sklearn.dummy:DummyClassifier", "id": "guess", "params": params} | keys


@pytest.fixture
def plot(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shufflelab", "plot", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code

    return run


def test_runs_on_the_same_data_are_paired(finished):
    a = finished("a", learners=[guesser(0), "majority"], **PLANTED)
    b = finished("b", learners=[guesser(1), "majority"], **PLANTED)
    both = load_results(a.folder, b.folder)
    assert both.runs["study"].tolist() == ["a"] * 8 + ["b"] * 8
    assert both.runs["run_id"].is_unique
    first, second = (r.runs.query("learner == 'guess'").groupby("n")["test_error"] for r in (a, b))
    paired = both.paired(baseline="a").set_index("learner")
    assert paired.loc["guess (study = b)", "mean_difference"].tolist() == pytest.approx(
        (second.mean() - first.mean()).tolist()
    )
    assert paired.loc["majority (study = b)", "ties"].tolist() == [2, 2]
    assert len(both.paired()) == 2 * 3


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"test_size": 51}, {"grid": PLANTED["grid"] | {"noise": 0.1}}]
)
def test_runs_on_other_data_are_not(finished, change):
    a = finished("a", learners="majority", **PLANTED)
    b = finished("b", learners="majority", **PLANTED | change)
    both = load_results(a.folder, b.folder)
    assert both.paired().empty
    assert len(pd.unique(next(report.tables(both)).frame.iloc[:, :2].agg(tuple, axis=1))) == 4


def test_files_are_the_same_data_by_their_content(finished, labelled):
    test = labelled("t", seed=9)["file"]
    a = finished("a", corpus=labelled("x", test_file=test), learners=[guesser(0)])
    renamed = finished("b", corpus=labelled("y", test_file=test), learners=[guesser(1)])
    edited = finished("c", corpus=labelled("x", seed=1, test_file=test), learners=[guesser(0)])
    both = load_results(a.folder, renamed.folder, edited.folder)
    assert both.runs["corpus"].unique().tolist() == ["x", "x (c)"]
    assert both.paired()[["learner", "unit"]].to_numpy().tolist() == [
        ["guess (study = b)", "test string"]
    ]
    assert set(both.predictions(both.runs["run_id"][2])["predicted"]) == {"yes"}


@pytest.mark.slow
def test_plot_sets_folders_side_by_side_and_makes_an_index(finished, plot, tmp_path):
    a, b = (finished(name, learners=[guesser(k)], **PLANTED) for k, name in enumerate("ab"))
    assert not plot(a.folder, b.folder)
    joint = tmp_path / "results" / "a-vs-b"
    series = set(pd.read_csv(joint / "figures" / "main.csv")["series"])
    assert series >= {"guess (study = a)", "guess (study = b)"}
    assert len(pd.read_csv(joint / "tables" / "variants.csv")) == 2
    page = (joint / "report.html").read_text()
    for name in "ab":
        assert f"shufflelab reproduce results/{name}<" in page
    assert 'id="table-variants"' in page
    (runs,) = re.findall('download="runs.csv" href="data:text/csv;base64,(.*?)"', page)
    assert base64.b64decode(runs) == (joint / "runs.csv").read_bytes()
    assert "holds the results of one study" in plot(a.folder, b.folder, "--output", a.folder)
    assert "named twice" in plot(a.folder, a.folder)
    assert not plot(tmp_path / "results" / "all")
    assert "../b/report.html" in (tmp_path / "results" / "all" / "report.html").read_text()
    for study in (a, b):
        assert 'href="../all/report.html"' in (study.folder / "report.html").read_text()


def test_set_may_leave_out_learners_that_the_file_names_elsewhere(finished):
    swept = guesser(0, id="swept", params={"strategy": "constant"}, grid={"constant": [0, 1]})
    keys = PLANTED | {
        "learners": [swept, guesser(1), "majority"],
        "baseline": "swept (constant = 1)",
        "claims": [
            {"text": "At {n}.", "better": "guess", "than": ["swept", "majority"], "each": "n"},
            {"text": "So.", "learner": "guess", "at_most": 1, "interval": False},
        ],
        "tables": {
            "some": {"learners": ["swept", "guess"], "labels": {"swept": "S"}, "baseline": "swept"},
            "none": {"learners": "swept"},
        },
        "figures": {"custom": {"f": {"x": "constant"}, "g": {"colors": {"swept": "red"}}}},
    }
    results = finished(overrides=["learners=[guess,majority]"], **keys)
    assert results.runs["learner"].unique().tolist() == ["guess", "majority"]
    claims = claims_table(study_claims(results, report)).frame
    assert claims["verdict"].tolist() == ["not tested", "holds"]
    assert claims["measurement"][0].endswith("leaves out swept")
    tables = render_tables(results, report)
    assert tables["tables/some.csv"].startswith("n,guess\n")
    assert "tables/none.csv" not in tables
    assert list(results.study.figures.custom) == ["g"]
    with pytest.raises(InputError, match="baseline: 'swept' is not among"):
        finished(overrides=["learners=[guess]", "baseline=swept"], **keys)

"""`shufflelab plot`, and the figures of the reference results."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

from shufflelab.cli.main import app
from shufflelab.common.errors import InputError
from shufflelab.entries.figures import Figures, PlotOptions
from shufflelab.experiments.learners.report import figures
from shufflelab.experiments.mlregtest import report as mlregtest
from shufflelab.pipeline.opening import open_results
from tests.invented import with_notes


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.slow
def test_plot_adds_a_figure_and_writes_its_data(reference):
    folder = reference("quickstart")
    options = "--x", "n", "--learners", "kernel", "--style", "talk", "--format", "svg"
    assert command("plot", folder, *options).exit_code == 0
    assert "string length n" in (folder / "figures" / "main.svg").read_text()
    data = pd.read_csv(folder / "figures" / "main.csv").set_index(["learner", "n"])
    runs = pd.read_csv(folder / "runs.csv").query("learner == 'kernel' & n == 16")
    assert data["test_error_median"]["kernel", 16] == pytest.approx(runs["test_error"].median())
    assert set(data["series"]) == {"kernel", "majority"}
    options = "--y", "train_error", "--width", 3, "--height", 2, "--labels", "greedy=A, b=c"
    said = command("plot", folder, "--name", "my fig", *options, "--no-footer", "--y-limits", "0,")
    assert said.stdout.strip().endswith("my-fig.pdf")
    index = json.loads((folder / "figures" / "index.json").read_text())
    assert [entry["name"] for entry in index] == ["main", "my-fig"]
    assert index[1]["inches"] == [3, 2]
    assert "A, b=c" in index[1]["alt"]


@pytest.mark.parametrize(
    ("study", "flags", "message"),
    [
        ("paper", "--x N", "Did you mean 'n'"),
        ("paper", "--labels greedy", "NAME=VALUE"),
        ("paper", "--y-limits 0,a", "two numbers"),
        ("paper", "--output figure.pdf", "is a folder"),
        ("search", "--y train_error", "several grids"),
        ("toric", "--x steps", "x: the figures of a toric study have a fixed layout"),
        ("theory", "--learners greedy", "learners: the figures of a theory study"),
    ],
)
def test_a_flag_is_heeded_or_refused(reference, study, flags, message):
    folder = reference(study)
    with pytest.raises(InputError, match=message):
        command("plot", folder, *flags.split())
    assert not (folder / "figures").exists()


@pytest.mark.parametrize("column", ["test_error", "fit_seconds", "learner", "status", "repeat"])
def test_a_missing_column_is_named(reference, column):
    path = reference("quickstart") / "runs.csv"
    pd.read_csv(path).drop(columns=column).to_csv(path, index=False)
    with pytest.raises(InputError, match=column):
        command("plot", path)


def test_a_word_in_a_measure_is_named(reference):
    path = reference("quickstart") / "runs.csv"
    runs = pd.read_csv(path, dtype=str)
    runs.loc[3, "test_error"] = "n/a"
    runs.to_csv(path, index=False)
    with pytest.raises(InputError, match="row 5: test_error is 'n/a', not a number"):
        command("plot", path)


def test_the_main_figure_shows_the_majority_an_overlay_and_mixed_machines(reference):
    results = open_results(reference("paper"))
    runs = results.runs.query("learner != 'majority'").copy()
    runs.loc[0, "machine"] = "another"
    results = with_notes(results, overlay=[{"learner": "greedy", "n": 16, "test_error": 0.4}])
    (plot,) = figures(replace(results, runs=runs), PlotOptions())
    errors, times = plot.figure.axes
    lines = {line.get_label(): line.get_xydata().tolist() for line in errors.lines}
    assert lines["greedy, overlaid"] == [[16, 0.4]]
    assert "majority" in lines
    assert times.get_yscale() == "log"
    assert len(times.patches) == 12
    assert "different machines" in " ".join(plot.figure.get_supxlabel().split())
    results = results.with_study(figures=Figures())
    (other,) = figures(results, PlotOptions())
    assert not other.figure.axes[1].patches


def test_mlregtest_marks_a_learner_that_ran_on_a_subset(reference):
    results = open_results(reference("mlregtest"))
    runs = results.runs.query("family == 'coSP' and learner in ('search', 'greedy')")
    runs = runs.query("learner == 'search' or width == 2").assign(family="PT")
    runs["recovered"] = (runs["learner"] == "search") & (runs["variant"] < 3)
    results = replace(results, runs=runs.astype({"recovered": float}))
    plot = next(mlregtest.figures(results, PlotOptions()))
    assert "(greedy on 30)" in " ".join(plot.figure.get_supxlabel().split())
    tables = {table.name: table.frame for table in mlregtest.tables(results)}
    recovered = tables["error"].set_index("learner")["recovered"]
    assert recovered.to_dict() == {"greedy": "0 of 30", "search": "27 of 90"}
    assert tables["error-shared"]["runs"].tolist() == [30, 30]
    assert "(greedy on 30)" in mlregtest.introduction(results).text


def test_compare_ignores_times_and_nothing_else(reference, tmp_path):
    original = reference("paper").rename(tmp_path / "original")
    edited = reference("paper")
    runs = pd.read_csv(edited / "runs.csv")
    runs.assign(fit_seconds=1.0).to_csv(edited / "runs.csv", index=False)
    assert "agree" in command("compare", original, edited).stdout
    runs.loc[3, "test_error"] += 0.001
    runs[1:].to_csv(edited / "runs.csv", index=False)
    said = command("compare", original, edited)
    assert said.exit_code == 1
    assert "test_error differs in 1 run" in said.stdout
    assert "only in the first" in said.stdout

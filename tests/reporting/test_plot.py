import pandas as pd
import pytest

from shufflelab.analysis.results import Results
from shufflelab.experiments.learners.report import figures
from shufflelab.experiments.mlregtest import report as mlregtest
from shufflelab.reporting.options import PlotOptions


def test_plot_adapts_the_figures_and_writes_their_data(reference, shufflelab):
    folder = reference("sample-size")
    options = "--x", "n", "--facet", "train_size", "--learners", "kernel", "--style", "talk"
    shufflelab("plot", folder, *options, "--format", "svg")
    assert "string length n" in (folder / "figures" / "error.svg").read_text()
    data = pd.read_csv(folder / "figures" / "error.csv").set_index(["learner", "n", "train_size"])
    runs = pd.read_csv(folder / "runs.csv").query(
        "learner == 'kernel' & n == 40 & train_size == 256"
    )
    assert data["test_error_median"]["kernel", 40, 256] == pytest.approx(
        runs["test_error"].median()
    )
    assert set(data["series"]) == {"kernel", "majority"}
    assert "Did you mean 'n'" in shufflelab("plot", folder, "--x", "N", code=1).stderr


def test_the_main_figure_shows_the_majority_an_overlay_and_mixed_machines(reference):
    results = Results.read(reference("paper"))
    runs = results.runs.query("learner != 'majority'").copy()
    runs.loc[0, "machine"] = "another"
    results.provenance["notes"]["overlay"] = [{"learner": "greedy", "n": 16, "test_error": 0.4}]
    (plot,) = figures(Results(runs, results.provenance), PlotOptions())
    errors, times = plot.figure.axes
    lines = {line.get_label(): line.get_xydata().tolist() for line in errors.lines}
    assert lines["greedy, overlaid"] == [[16, 0.4]]
    assert "majority" in lines
    assert times.get_yscale() == "log"
    assert "different machines" in " ".join(plot.figure.get_supxlabel().split())


def test_balanced_tests_show_the_majority_at_a_half(reference):
    (plot,) = mlregtest.figures(Results.read(reference("mlregtest")), PlotOptions())
    for axes in plot.figure.axes:
        (line,) = (line for line in axes.lines if line.get_label() == "majority")
        assert set(line.get_ydata()) == {0.5}


def test_compare_ignores_times_and_nothing_else(reference, shufflelab, tmp_path):
    original = reference("paper").rename(tmp_path / "original")
    edited = reference("paper")
    runs = pd.read_csv(edited / "runs.csv")
    runs.assign(fit_seconds=1.0).to_csv(edited / "runs.csv", index=False)
    assert "agree" in shufflelab("compare", original, edited).stdout
    runs.loc[3, "test_error"] += 0.001
    runs[1:].to_csv(edited / "runs.csv", index=False)
    said = shufflelab("compare", original, edited, code=1).stdout
    assert "test_error differs in 1 run" in said
    assert "only in the first" in said

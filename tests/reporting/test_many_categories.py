"""Figures stay readable however many data sets and learners there are, and whatever their names."""

from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import pytest

from shufflelab.entries.figures import Figures
from shufflelab.experiments.learners import report
from shufflelab.reporting.figures.drawing import draw_one
from shufflelab.reporting.figures.files import figure_files
from shufflelab.reporting.figures.style import learner_styles
from tests.invented import invented

LONG = "hospital admissions of the northern region, ward {} of 2019"


def tasks(count, learners=2, name="task{}", sizes=(100,)):
    """Learner j's error on task i is (i + j) / 100, give or take a repeat's 0.01."""
    names = [name.format(number) for number in range(count)]
    ids = [name.format(f"L{number}") for number in range(learners)]
    rows = [
        {"corpus": names[i], "learner": ids[j], "train_size": size, "repeat": repeat}
        | {"test_error": (i + j + repeat - 1) / 100 + 1 / size, "fit_seconds": (1 + i) * 2**j / 99}
        for i, j, size, repeat in product(range(count), range(learners), sizes, range(3))
    ]
    runs = pd.DataFrame(rows).assign(status="ok", machine="one", threads=1, majority_error=0.55)
    study = {
        "kind": "learners",
        "learners": [{"name": each} for each in ids],
        "figures": Figures().model_dump(exclude_none=True),
        "grid": {"corpus": [{"kind": "nsf", "name": each, "credit": "Someone"} for each in names]},
    }
    notes = {
        "axes": {"": [axis for axis in ("corpus", "train_size") if runs[axis].nunique() > 1]},
        "corpora": {each: f"{each} (Someone)" for each in names},
    }
    axes = ["corpus", "train_size", "learner"]
    about = {"name": "many", "study": study, "notes": notes, "axis_columns": axes}
    return invented(runs.assign(run_id=runs.index.astype(str)), about)


def plot(results, name=None, **options):
    return draw_one(results, report, name, options).plot


def test_each_data_set_is_a_row_with_a_dot_and_an_interval_for_each_learner():
    drawn = plot(tasks(40), "main", y_limits=None)
    errors, times = drawn.figure.axes
    assert [text.get_text() for text in errors.get_yticklabels()] == [f"task{i}" for i in range(40)]
    dots = next(line for line in errors.lines if line.get_label() == "taskL1")
    assert (dots.get_linestyle(), dots.get_markevery()) == ("None", None)
    assert dots.get_xdata() == pytest.approx((np.arange(40) + 2) / 100)
    assert dots.get_ydata().round().tolist() == list(range(40))
    assert errors.collections[1].get_segments()[0][:, 0] == pytest.approx([0.015, 0.025])
    assert (errors.get_xlabel(), times.get_xscale()) == ("test error", "log")
    assert "Someone" in drawn.caption
    assert "Someone" not in drawn.figure.get_supxlabel()
    assert "taskL1 from 0.02 to 0.41" in drawn.alt


def test_the_options_of_y_apply_to_the_measure():
    (axes,) = plot(tasks(3), x="corpus", log_y=True, y_limits=[0.001, 1]).figure.axes
    assert (axes.get_xscale(), axes.get_xlim(), axes.get_ylim()) == ("log", (0.001, 1), (2.5, -0.5))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"at": {"train_size": 100}},
        {"at": {"train_size": 100}, "kind": "bars", "width": 3.6},
        {"at": {"train_size": 100}, "kind": "points"},
        {"kind": "sample-complexity"},
        {"kind": "heatmap"},
        {"kind": "heatmap", "x": "corpus"},
    ],
)
def test_long_names_are_whole_and_do_not_overlap(options):
    figure = plot(tasks(20, name=LONG, sizes=(10, 100)), **options).figure
    figure.draw_without_rendering()
    axes = figure.axes[0]
    labels = axes.get_xticklabels() if options.get("x") else axes.get_yticklabels()
    assert [" ".join(text.get_text().split()) for text in labels] == list(
        map(LONG.format, range(20))
    )
    assert not any(a.overlaps(b) for a, b in pairwise(t.get_window_extent() for t in labels))
    left, foot, right, top = figure.get_tightbbox().extents
    assert 0 <= left < right <= figure.get_figwidth()
    assert 0 <= foot < top <= figure.get_figheight()


def test_thirty_learners_all_look_different():
    looks = learner_styles([f"mine{number}" for number in range(30)]).values()
    assert all(a != b for a, b in combinations(looks, 2))


def test_marked_mathematics_is_set_in_labels_on_paper_and_on_a_phone():
    labels = {"taskL0": r"$5, \(\alpha_1 = 2\)", "task1": r"\(\beta\)", "test_error": r"\(\ell\)"}
    drawing = draw_one(tasks(2), report, None, {"labels": labels})
    for _ in "paper", "phone":
        figure = drawing.plot.figure
        entry, row = figure.legends[0].get_texts()[0], figure.axes[0].get_yticklabels()[1]
        shown = [
            (t.get_text(), t.get_parse_math()) for t in (entry, row, figure.axes[0].xaxis.label)
        ]
        assert shown == [(r"\$5, $\alpha_1 = 2$", True), (r"$\beta$", True), (r"$\ell$", True)]
        figure_files([drawing])

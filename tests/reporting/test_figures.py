"""Figures of a small made-up study, whose right values can be worked out by hand."""

import io
import json
import re
from itertools import product

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from shufflelab.analysis.estimates import of_repeats
from shufflelab.analysis.provenance import StoredLearner
from shufflelab.analysis.sweep import describe_data, file_names
from shufflelab.common.errors import InputError
from shufflelab.entries.figures import Figures, PlotOptions
from shufflelab.experiments.learners import report
from shufflelab.experiments.learners.columns import KIND
from shufflelab.experiments.learners.schema import LearnersStudy
from shufflelab.reporting.figures.drawing import draw_one
from shufflelab.reporting.figures.files import draw_figure, figure_bytes, render_figures
from shufflelab.reporting.figures.style import learner_styles
from shufflelab.reporting.figures.words import FigureWords
from tests.invented import invented, with_notes


def made_up(sizes=(10, 100, 1000), learners=("greedy", "kernel"), **figures):
    """Greedy's error is n × repeat / size; the others' is 0.3 + repeat / 100."""
    rows = [
        {
            "run_id": f"{learner}{n}-{size}-{repeat}",
            **{"repeat": repeat, "status": "ok", "n": n, "train_size": size, "noise": 0.05},
            **{"alphabet": "abc", "learner": learner, "majority_error": 0.45},
            "test_error": n * repeat / size / 10 if learner == "greedy" else 0.3 + repeat / 100,
            **{"fit_seconds": size / 1000, "machine": "one", "threads": 1},
        }
        for n, size, repeat, learner in product((4, 8), sizes, range(10), learners)
    ]
    study = {
        "kind": "learners",
        "learners": [{"name": name} for name in learners],
        "figures": Figures.model_validate(figures).model_dump(exclude_none=True),
    }
    notes = {"axes": {"": ["n", "train_size"][: 1 + (len(sizes) > 1)]}, "corpora": {"x": "made up"}}
    axes = ["n", "train_size", "noise", "alphabet", "learner"]
    provenance = {"name": "mine", "study": study, "notes": notes, "axis_columns": axes}
    return invented(pd.DataFrame(rows), provenance)


def plot(results=None, name=None, **options):
    return draw_one(results or made_up(), report, name, options).plot


def lines(axes):
    return {line.get_label(): line for line in axes.lines}


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_figure_keeps_its_size_and_fonts_when_it_is_saved_later(tmp_path):
    style = tmp_path / "serif.mplstyle"
    style.write_text('font.family: serif  # mine\npdf.fonttype: 3\naxes.facecolor: "#ffeedd"\n')
    options = {"width": 3.3, "height": 2.5, "font_size": 7, "style": style, "at": {"n": 4}}
    figure = draw_figure(made_up(), report, **options)
    with mpl.rc_context({"savefig.bbox": "tight", "font.size": 20}):
        pdf = figure_bytes(figure, "pdf")
    assert b"/MediaBox [ 0 0 237.6 180 ]" in pdf
    assert b"DejaVuSerif" in pdf
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    (axes,) = figure.axes
    texts = [*axes.get_xticklabels(), *axes.get_yticklabels(), *figure.legends[0].get_texts()]
    assert {text.get_fontsize() for text in texts} == {7}
    assert mpl.colors.to_hex(axes.get_facecolor()) == "#ffeedd"
    assert mpl.rcParams["font.family"] == ["sans-serif"]


@pytest.mark.parametrize(
    ("options", "expected", "words"),
    [
        ({}, (0.009, 0.027), "Medians of 10 runs; bands span the quartiles"),
        (
            {"band": "ci"},
            of_repeats(0.004 * np.arange(10)).interval(),
            "Means of 10 runs; bands are 95% confidence intervals",
        ),
        ({"band": "ci", "average": "median", "error_bars": True}, (0.004, 0.032), "error bars are"),
        ({"band": None}, (np.nan, np.nan), "Medians of 10 runs. Fixed"),
    ],
)
def test_a_band_is_what_the_footer_says(options, expected, words):
    drawn = plot(x="n", at={"train_size": 100}, **options)
    row = drawn.data.query("learner == 'greedy' and n == 4")
    ends = row[["test_error_low", "test_error_high"]].iloc[0].tolist()
    assert ends == pytest.approx(list(expected), nan_ok=True)
    footer = " ".join(drawn.figure.get_supxlabel().split())
    assert words in footer
    assert "Fixed: 100 training strings; 5% of labels flipped; alphabet abc" in footer
    assert bool(drawn.figure.axes[0].collections) == (
        "band" not in options or bool(options["band"])
    )


def test_more_than_three_learners_get_error_bars():
    results = made_up([100], ("greedy", "kernel", "search", "mine"))
    marks = plot(results).figure.axes[0].collections
    assert [type(mark) for mark in marks] == [mpl.collections.LineCollection] * 4


def test_the_users_words_colours_order_and_axes():
    figure = plot(
        x="train_size",
        labels={"greedy": "_G $1$", "n": "length", "test_error": "risk"},
        colors={"kernel": "navy"},
        order=["kernel"],
        majority=False,
        footer=False,
        log_x=False,
        y_limits=(0, 0.7),
    ).figure
    assert legend(figure) == ["kernel", "_G $1$"]
    assert [axes.get_title() for axes in figure.axes] == ["length = 4", "length = 8"]
    first = figure.axes[0]
    assert lines(first)["kernel"].get_color() == "navy"
    assert lines(first)["_G $1$"].get_ydata() == pytest.approx([0.18, 0.018, 0.0018])
    assert (first.get_ylabel(), first.get_xscale(), first.get_ylim()) == (
        "risk (median)",
        "linear",
        (0, 0.7),
    )
    assert not figure.get_supxlabel()


def test_one_panel_has_a_line_for_each_value_and_a_log_axis_keeps_zeros():
    results = made_up()
    results.runs.loc[results.runs["train_size"] == 1000, "test_error"] = 0
    drawn = plot(results, x="train_size", facet="none", learners="greedy", log_y=True)
    (axes,) = drawn.figure.axes
    assert lines(axes)["greedy (n = 8)"].get_ydata() == pytest.approx([0.36, 0.036, 0.01])
    assert axes.get_yscale() == "log"
    assert "Zero is drawn at 0.01" in drawn.caption


def test_points_are_the_single_runs():
    (axes,) = plot(kind="points", x="n", at={"train_size": "100.0"}).figure.axes
    expected = [n * repeat / 1000 for n in (4, 8) for repeat in range(10)]
    assert lines(axes)["greedy"].get_ydata() == pytest.approx(expected)


def test_a_heat_map_over_a_parameter():
    results = made_up()
    is_greedy = results.runs["learner"] == "greedy"
    results.runs["param_penalty"] = results.runs["train_size"].where(is_greedy)
    results.runs["train_size"] = 50
    results = with_notes(results, axes={"": ["n"]})
    results.record.axis_columns.append("param_penalty")
    (axes,) = plot(results, kind="heatmap", x="n", y="penalty").figure.axes
    expected = [[0.18, 0.36], [0.018, 0.036], [0.0018, 0.0036]]
    assert axes.collections[0].get_array().data == pytest.approx(np.array(expected))
    assert (axes.get_title(), axes.get_ylabel()) == ("greedy", "penalty")
    titles = [axes.get_title() for axes in plot(results, x="n", facet="penalty").figure.axes]
    assert titles == ["penalty = 10", "penalty = 100", "penalty = 1,000"]


def test_sample_complexity_counts_a_failed_run_as_a_miss():
    results, goal = made_up(), {"kind": "sample-complexity", "error": 0.033, "share": 0.9}
    drawn = plot(results, **goal)
    needed = drawn.data.set_index(["learner", "n"])
    assert needed.loc["greedy", "train_size"].tolist() == [100, 1000]
    assert not needed.loc["kernel", "reached"].any()
    (axes,) = drawn.figure.axes
    assert np.isnan(lines(axes)["kernel"].get_ydata()).all()
    assert axes.get_yticklabels()[-1].get_text() == "not\nreached"
    assert "kernel: not reached at n = 4" in drawn.alt
    lost = results.runs["run_id"] == "greedy4-100-0"
    results.runs.loc[lost, ["status", "test_error"]] = "timeout", np.nan
    drawn = plot(results, **goal)
    assert drawn.data.query("learner == 'greedy'")["train_size"].tolist() == [1000, 1000]
    assert "1 timeout" in drawn.caption
    results.runs["exact_error"] = results.runs["test_error"].where(results.runs["n"] == 8)
    assert set(plot(results, y="exact_error", learners="kernel", **goal).data["n"]) == {8}


def test_a_colour_follows_the_learner_and_not_its_id():
    def colours(*ids):
        entries = [{"name": "greedy", "tune": {"ratio": [1]}}, {"name": "greedy"}, {"name": "a:B"}]
        styles = learner_styles(
            ids, [StoredLearner(**e, id=i) for e, i in zip(entries, ids, strict=True)]
        )
        return [styles[label]["color"] for label in ids]

    usual = colours("tuned", "greedy", "mine")
    assert colours("greedy", "Chen", "kernel") == usual
    assert usual[1] == learner_styles(["greedy"])["greedy"]["color"]
    assert len(set(usual)) == 3


def test_a_study_carries_its_custom_figures_and_their_style(tmp_path):
    (tmp_path / "mine.mplstyle").write_text("figure.figsize: 4, 3\n")
    custom = {"../Fig 1": {"style": "mine.mplstyle", "formats": ["svg"]}}
    results = made_up([100], custom=custom)
    notes = Figures.model_validate({"custom": custom}).report_facts(tmp_path, ["greedy"])
    results = with_notes(results, **json.loads(json.dumps(notes)))
    files = render_figures(results, report)
    own, main = json.loads(files["figures/index.json"])
    assert (own["files"], own["inches"]) == (["Fig-1.png", "Fig-1.svg", "Fig-1.csv"], [4, 3])
    assert "greedy goes from 0.018 to 0.036" in main["alt"]
    wide, phone = (
        Image.open(io.BytesIO(files[f"figures/{p}"])) for p in ("main.png", main["phone"])
    )
    assert wide.width > 2 * wide.height
    assert phone.width == 720 < phone.height


def test_narrow_panels_each_keep_their_labels():
    figure = plot(name="error", x="n", width=3.3).figure
    assert len({axes.get_position().x0 for axes in figure.axes}) == 1
    assert [axes.get_ylabel() for axes in figure.axes] == ["test error"] * 3
    assert all(axes.get_yticklabels() for axes in figure.axes)
    figure.draw_without_rendering()
    left, _, right, _ = figure.get_tightbbox().extents
    assert 0 <= left < right <= 3.3


def test_names_are_spelt_safely_and_apart():
    names = ["a b", "A/B", "a-b_2", "..", "λ", "x" * 99]
    assert file_names(names) == ["a-b", "A-B_2", "a-b_2_3", "_4", "_5", "x" * 40]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pie"}, "kind: there is no 'pie'. Choose from: line, points, bars, diff"),
        ({"widht": 3}, "no option 'widht'. Did you mean 'width'"),
        ({"width": 0}, "width: should be greater than or equal to 1, not 0"),
        ({"y": "f1"}, "y: there is no 'f1'. Choose from: majority_error, test_error, fit_seconds"),
        ({"x": "n", "facet": "n"}, "x: 'n' is in use"),
        ({"at": {"n": 5}}, "at.n: there is no '5'. Choose from: 4, 8"),
        ({"learners": ["gredy"]}, "learners: .* Did you mean 'greedy'"),
        ({"labels": {"gredy": "G"}}, "labels: .* Did you mean 'greedy'"),
        ({"labels": {"greedy": "G", "kernel": "G"}}, "both be called 'G'"),
        ({"colors": {"greedy": "bleu"}}, "colors: 'bleu' is no colour"),
        ({"y_limits": [1, 0]}, "y_limits: the first limit"),
        ({"y": "fit_seconds", "y_limits": [0, 1]}, "y_limits: a logarithmic axis"),
        ({"share": 0.5}, "share: not for kind line; it suits sample-complexity"),
        ({"kind": "heatmap", "y": "test_error"}, "a measure as value"),
        ({"kind": "sample-complexity", "at": {"train_size": 10}}, "several values of grid.train"),
        ({"style": "nowhere.mplstyle"}, "style: there is no .* paper, talk"),
        ({"width": 1, "height": 1}, "no room for the data"),
        ({"name": "eror"}, "name: .* Did you mean 'error'"),
    ],
)
def test_a_bad_option_gets_one_line(options, message):
    with pytest.raises(InputError, match=message) as refusal:
        plot(**options)
    assert "\n" not in str(refusal.value)


def test_a_study_is_refused_before_it_runs_for_a_bad_learner_or_style(tmp_path):
    (tmp_path / "typo.mplstyle").write_text("\nfont.sise: 9\n")
    for options, message in (
        (PlotOptions(order=["tuned"]), r"figures\.custom\.a\.order: there is no 'tuned'"),
        (PlotOptions(style="typo.mplstyle"), "line 2: matplotlib does not accept 'font.sise: 9'"),
    ):
        with pytest.raises(InputError, match=message):
            Figures(custom={"a": options}).report_facts(tmp_path, ["greedy"])


@pytest.mark.parametrize(("grid", "years"), [("own", ["1993"]), ("listed", ["1990", "1994"])])
def test_a_figure_names_just_the_data_that_its_runs_used(grid, years, tmp_path):
    own, namesake, other = (
        {"kind": "nsf", "train_years": year, "test_years": 1992} for year in (1993, 1990, 1994)
    )
    grids = {"own": {"n": [4, 8]}, "listed": {"corpus": [namesake, other | {"name": "late"}]}}
    study = LearnersStudy.model_validate({"corpus": own, "grids": grids, "learners": ["greedy"]})
    results = made_up()
    results = with_notes(results, **study.report_facts(tmp_path))
    results.record.axis_columns.extend(["grid", "corpus"])
    is_listed = results.runs["train_size"] == 10
    results.runs["grid"] = np.where(is_listed, "listed", "own")
    results.runs["corpus"] = results.runs["n"].map({4: "nsf", 8: "late"}).where(is_listed)
    caption = plot(results, at={"grid": grid}).caption
    assert re.findall(r"trained on (\d+)", caption) == years
    assert describe_data(results, results.runs).count("trained on") == 3


def test_a_share_of_the_training_strings_is_not_called_a_number_of_them():
    said = [FigureWords({}, KIND).setting("train_size", size) for size in (0.5, 1.0, 1000.0)]
    assert said == [
        "50% of the training strings",
        "100% of the training strings",
        "1,000 training strings",
    ]

"""Pooled and pivoted tables, and figures of differences and trade-offs, against plain pandas."""

import json
import shutil
import subprocess
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from shufflelab.analysis.estimates import of_repeats
from shufflelab.common.bundle import BUNDLE
from shufflelab.common.errors import InputError
from shufflelab.experiments.learners import report
from shufflelab.experiments.learners.measure_tables import own_tables
from shufflelab.experiments.learners.schema import LearnersStudy
from shufflelab.reporting.figures.drawing import draw_one
from shufflelab.reporting.figures.files import render_figures
from shufflelab.reporting.figures.layout import one_line
from shufflelab.reporting.figures.style import learner_styles
from shufflelab.reporting.figures.updating import FigureUpdate
from tests.reporting.shaped import DEPTHS, WIDTHS, as_results, swept

PIVOT = {"pool": ["n", "noise"], "rows": ["param_width"], "columns": ["param_depth"]}


def plot(results, **options):
    return draw_one(results, report, None, options).plot


def draws(runs, **setting):
    """One error for each n and repeat. The noise levels share a draw, and so are averaged first."""
    for name, value in setting.items():
        runs = runs[runs[name] == value]
    return runs.groupby(["n", "repeat"])["test_error"].mean()


def printed(values):
    return f"{values.mean():.3f} ± {values.sem():.3f}"


def entries(markdown):
    rows = [line.strip("| ").split(" | ") for line in markdown.splitlines() if line.startswith("|")]
    return rows[2:]


def test_a_pivoted_table_counts_each_draw_once():
    results = swept()
    table = results.table(learners=["net"], **PIVOT)
    assert list(table) == ["param_width", "depth = 1", "depth = 2", "depth = 4"]
    assert table.to_numpy().tolist() == [
        [str(width)]
        + [printed(draws(results.runs, param_width=width, param_depth=depth)) for depth in DEPTHS]
        for width in WIDTHS
    ]


def test_pooled_stars_are_those_of_a_paired_t_with_holms_correction():
    results = swept()
    runs, settings = results.runs, list(product(WIDTHS, DEPTHS))
    # Two settings then come close to the baseline.
    runs.loc[runs["learner"] == "greedy", "test_error"] -= 0.009
    greedy = draws(runs, learner="greedy")
    p_values = np.array(
        [
            stats.ttest_rel(draws(runs, param_width=width, param_depth=depth), greedy).pvalue
            for width, depth in settings
        ]
    )
    order = np.argsort(p_values)
    holm = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    expected = {settings[place] for place in order[holm < 0.05]}
    assert 0 < len(expected) < len(settings)
    table = results.table(learners=["net"], baseline="greedy", **PIVOT)
    starred = {
        (int(width), depth)
        for width, *cells in entries(table.attrs["markdown"])
        for depth, cell in zip(DEPTHS, cells, strict=True)
        if cell.endswith(r"\*")
    }
    assert starred == expected


def test_pooling_over_a_parameter_adds_no_independent_values():
    results = swept()
    table = results.table(pool=["n", "noise", "width", "depth"], rows=["learner"])
    expected = [[name, printed(draws(results.runs, learner=name))] for name in ("greedy", "net")]
    assert table.to_numpy().tolist() == expected
    data = plot(results, kind="difference", x="noise", pool=["n", "width", "depth"]).data
    assert data["pairs"].tolist() == [18, 18]
    noisy = results.runs.query("noise > 0")
    gaps = draws(noisy, learner="net") - draws(noisy, learner="greedy")
    assert data["test_error_difference"].iloc[1] == pytest.approx(gaps.mean())


def test_an_ablation_has_a_row_for_each_variant_and_no_column_for_a_fixed_axis():
    table = swept().table(at={"n": 16, "noise": 0.1, "param_depth": 2}, rows=["learner"])
    assert table.shape == (4, 2)
    assert table["learner"].tolist() == ["greedy", *(f"net (width = {w})" for w in WIDTHS)]


def test_the_note_on_bold_says_which_entries_compete():
    results = swept(repeats=2)
    by_n = results.table(pool=["noise"], rows=["learner"]).attrs["caption"]
    assert "The best for each value of n is in bold." in by_n
    assert "each combination of n and noise" in results.table(rows=["learner"]).attrs["caption"]


def test_a_measure_that_a_corpus_lacks_is_not_called_missing():
    results = swept(repeats=2)
    results.runs["unseen_error"] = results.runs["test_error"].where(results.runs["n"] > 16)
    table = results.table(metric="unseen_error", learners=["greedy"], at={"noise": 0})
    assert table["greedy"].eq("n/a").tolist() == [True, False, False]
    assert "n/a means that the runs finished" in table.attrs["caption"]


def test_a_value_that_one_learner_lacks_is_pooled_for_none():
    runs = swept().runs.query("learner == 'greedy' or n < 32")
    results = as_results(runs, ["n", "noise"], {"learners": [{"name": "greedy"}, {"name": "net"}]})
    table = results.table(pool=["n", "noise", "width", "depth"], rows=["learner"])
    assert table.iloc[0, 1] == printed(draws(runs.query("n < 32"), learner="greedy"))
    assert "Left out, as not every learner ran there: n = 32." in table.attrs["caption"]


def test_a_table_takes_a_parameter_without_its_prefix_in_every_option():
    results = swept(repeats=2)
    shape = {"pool": ["n", "noise"], "rows": ["learner"], "columns": ["width"]}
    short = results.table(at={"depth": 2}, labels={"width": "units"}, **shape)
    long = results.table(at={"param_depth": 2}, labels={"param_width": "units"}, **shape)
    assert short.attrs == long.attrs
    assert "At depth = 2." in short.attrs["caption"]
    assert "units = 8" in short.attrs["latex"]
    study = {"corpus": {"kind": "builtin"}, "tables": {"t": {"at": {"ratio": 1}}}}
    LearnersStudy.model_validate(study | {"learners": [{"name": "greedy", "grid": {"ratio": [1]}}]})


def test_a_value_under_at_that_no_run_has_is_named():
    with pytest.raises(InputError, match="at: No run has depth = 3"):
        swept(repeats=2).table(at={"depth": 3})
    results = swept(repeats=2, tables={"t": {"at": {"n": [16, 17]}}})
    (table,) = own_tables(results)
    assert "No run has n = 17." in table.caption


@pytest.mark.parametrize("axis", ["test_n", "alphabet_size"])
def test_a_table_at_an_axis_that_the_study_lacks_is_refused_before_any_run(axis):
    study = {"corpus": {"kind": "builtin"}, "learners": ["greedy"]}
    tables = {"t": {"at": {axis: 4}}}
    with pytest.raises(ValueError, match=f"tables.t: there is no axis '{axis}'"):
        LearnersStudy.model_validate(study | {"tables": tables})
    (table,) = own_tables(swept(repeats=2, tables=tables))
    assert table.frame.empty


def test_comparisons_without_a_test_are_counted_with_their_reason():
    shape = {"pool": ["noise"], "at": {"n": 16, "depth": 1}}
    few = swept(repeats=3)
    untested = "No difference from greedy could be tested, as that takes 5 repeats."
    assert untested in few.table(**shape).attrs["caption"]
    caption = plot(few, kind="difference", x="width", **shape).caption
    assert "no interval at 3 points, as that takes 5 repeats." in caption

    results = swept()
    failed = results.runs.query("param_width == 8 and repeat == 0").index
    results.runs.loc[failed, ["status", "test_error"]] = "error", np.nan
    caption = results.table(**shape).attrs["caption"]
    assert "2 comparisons of this table alone. 1 more could not be tested, as values" in caption
    assert "In the whole study, 18 of 360 runs are missing" in caption


def test_two_axes_across_get_a_row_of_headings_each():
    table = swept(repeats=2).table(learners=["greedy"], rows=["learner"], columns=["n", "noise"])
    spans = " & ".join(rf"\multicolumn{{2}}{{c}}{{n = {n}}}" for n in (16, 24, 32))
    assert spans in table.attrs["latex"]
    assert r"learner & 0 & 0.1 & 0 & 0.1 & 0 & 0.1 \\" in table.attrs["latex"]


def test_no_setting_takes_the_colour_of_a_baseline_that_is_not_drawn():
    shape = {"kind": "difference", "x": "n", "pool": ["noise"], "at": {"depth": 1}}
    legend = plot(swept(repeats=2), **shape).figure.legends[0]
    colours = {line.get_color() for line in legend.get_lines()}
    assert len(colours) == len(WIDTHS)
    assert learner_styles(["greedy"])["greedy"]["color"] not in colours


def test_a_listed_target_takes_a_label():
    runs = swept(repeats=2).runs.query("learner == 'greedy' and noise == 0")
    targets = runs["n"].map({16: "ab", 24: "/.*aa/", 32: "parity.att"})
    runs = runs.assign(target=targets, target_kind="given", n=16)
    results = as_results(runs, ["target"], {"learners": [{"name": "greedy"}]})
    figure = plot(results, x="target", labels={"parity.att": "even", "/.*aa/": "suffix"}).figure
    assert [tick.get_text() for tick in figure.axes[0].get_yticklabels()] == [
        "ab",
        "suffix",
        "even",
    ]


def test_an_axis_as_x_is_refused_with_along():
    with pytest.raises(InputError, match="x: n is an axis"):
        plot(swept(repeats=2), x="n", along="width")


def test_a_pooled_figure_has_the_tables_values():
    results = swept(figures={"average": "mean"})
    drawn = plot(results, x="noise", pool=["n"], learners=["greedy"], majority=False)
    (axes,) = drawn.figure.axes
    by_noise = [draws(results.runs, learner="greedy", noise=noise) for noise in (0, 0.1)]
    assert axes.lines[0].get_ydata() == pytest.approx([values.mean() for values in by_noise])
    assert drawn.data["test_error_sem"].tolist() == pytest.approx([v.sem() for v in by_noise])
    assert "Pooled over n." in drawn.caption


def test_a_figure_that_pools_every_axis_is_drawn_against_none():
    results = swept(repeats=2)
    results.runs["train_size"] = 64
    drawn = plot(results, kind="bars", pool=["n", "noise", "width", "depth"])
    (axes,) = drawn.figure.axes
    assert (drawn.title, axes.get_xlabel(), list(axes.get_xticks())) == ("Test error", "", [])
    medians = results.runs.groupby("learner")["test_error"].median()
    assert [bar.get_height() for bar in axes.patches] == pytest.approx(medians.tolist())


def test_differences_are_paired_and_drawn_with_a_line_at_zero():
    results = swept()
    at = {"width": 32, "depth": 4}
    drawn = plot(results, kind="difference", x="n", pool=["noise"], at=at)
    runs = results.runs
    gaps = draws(runs, param_width=32, param_depth=4) - draws(runs, learner="greedy")
    for row in drawn.data.itertuples():
        values = gaps[row.n]
        assert row.test_error_difference == pytest.approx(values.mean())
        ends = (row.test_error_low, row.test_error_high)
        assert ends == pytest.approx(of_repeats(values).interval())
        low, high = stats.ttest_1samp(values, 0).confidence_interval()
        assert ends[0] - 1e-6 <= low < high <= ends[1] + 1e-6
    zero, line = drawn.figure.axes[0].lines
    assert list(zero.get_ydata()) == [0, 0]
    assert line.get_ydata() == pytest.approx(gaps.groupby("n").mean().tolist())


def test_a_measure_against_a_measure_is_joined_along_an_axis():
    results = swept()
    options = {"x": "fit_seconds", "along": "width", "pool": ["n", "noise"], "at": {"depth": 2}}
    lines = {line.get_label(): line for line in plot(results, **options).figure.axes[0].lines}
    medians = results.runs.query("param_depth == 2").groupby("param_width")
    medians = medians[["fit_seconds", "test_error"]].median()
    assert lines["net"].get_xydata() == pytest.approx(medians.to_numpy())
    assert len(lines["greedy"].get_xydata()) == 1


@pytest.mark.parametrize("measure", ["test_error", "fit_seconds"])
@pytest.mark.parametrize("average", ["mean", "median"])
def test_the_studys_average_governs_figures_and_tables_and_both_say_so(average, measure):
    results = swept(figures={"average": average})
    chosen = {"learners": ["greedy"], "at": {"noise": 0}}
    expected = results.runs.query("learner == 'greedy' and noise == 0").groupby("n")[measure]
    expected = expected.agg(average).tolist()
    (axes,) = plot(results, x="n", y=measure, footer=False, **chosen).figure.axes
    assert axes.lines[0].get_ydata() == pytest.approx(expected)
    assert average in one_line(axes.yaxis.label)
    table = results.table(metric=measure, spread=False, digits=6, **chosen)
    assert table["greedy"].astype(float).tolist() == pytest.approx(expected, abs=1e-6)
    assert rf"\footnotesize {average.capitalize()}." in table.attrs["latex"]


def test_nine_settings_in_a_scatter_plot_each_have_a_look_of_their_own():
    (axes,) = plot(swept(), kind="points", x="fit_seconds", learners=["net"]).figure.axes
    assert len({line.get_color() for line in axes.lines}) == 9
    assert len({line.get_marker() for line in axes.lines}) == 9


def test_a_study_of_test_lengths_is_drawn_against_them():
    runs = swept().runs.query("n < 32 and noise == 0").rename(columns={"n": "test_n"})
    results = as_results(runs, ["test_n"], {"learners": [{"name": "greedy"}, {"name": "net"}]})
    assert plot(results).figure.axes[0].get_xlabel() == "test string length"


@pytest.mark.parametrize("width", [3.3, 5.5])
def test_a_heat_maps_labels_do_not_overprint(width):
    cells = product((16, 24, 32), (0.001, 0.0025, 0.005, 0.0125, 0.025, 0.125), (64, 128), (0, 1))
    runs = pd.DataFrame(cells, columns=["n", "noise", "train_size", "repeat"])
    runs = runs.assign(learner="greedy", test_error=runs["noise"] + 0.1)
    results = as_results(runs, ["n", "noise", "train_size"], {"learners": [{"name": "greedy"}]})
    figure = plot(results, kind="heatmap", x="noise", y="train_size", width=width, columns=3).figure
    figure.draw_without_rendering()
    texts = [
        text
        for axes in figure.axes
        for text in (axes.title, axes.xaxis.label, *axes.get_xticklabels(), *axes.texts)
        if text.get_visible() and text.get_text()
    ]
    for first, second in combinations(texts, 2):
        assert not first.get_window_extent().overlaps(second.get_window_extent()), (first, second)


@pytest.mark.parametrize(("positives", "is_noted"), [(90, False), (91, True), (9, True)])
def test_tables_note_a_test_set_that_is_over_nine_tenths_one_class(positives, is_noted):
    results = swept(repeats=2)
    counts = {"true_positives": positives, "true_negatives": 100 - positives}
    results.runs[[*counts, "false_positives", "false_negatives"]] = [*counts.values(), 0, 0]
    note = "In every run, over 90% of the test strings are of one class (up to 91.0%)"
    assert (note in results.table(**PIVOT).attrs["caption"]) == is_noted
    assert "one class" not in results.table(metric="fit_seconds", **PIVOT).attrs["caption"]


def test_a_pages_caption_leaves_to_the_footer_what_that_says():
    shared = {"x": "n", "pool": ["noise"], "learners": ["greedy"], "formats": ["png"]}
    custom = {"error": shared, "time": shared | {"footer": False}}
    files = render_figures(swept(repeats=2, figures={"custom": custom}), report)
    with_footer, without = json.loads(files["figures/index.json"])
    said = "Medians of 4 runs"
    assert said in with_footer["footer"]
    assert said not in with_footer["beside"]
    assert said in with_footer["caption"]
    assert said in without["beside"]
    assert not without["footer"]


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"width": 1, "height": 1, "font_size": 20}, "leave no room for the data"),
        ({"pool": ["nois"]}, "pool: there is no axis 'nois'"),
        ({"x": "fit_seconds"}, "fit_seconds is a measure"),
        ({"y": "eror"}, "there is no measure 'eror'"),
        ({"at": {"n": 17}}, "at.n: there is no '17'"),
        ({"kind": "difference", "baseline": "kernal"}, "'kernal' is not among the study's"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_refused_by_name_before_any_run(figure, message):
    study = {"corpus": {"kind": "builtin"}, "grid": {"n": [16, 24]}}
    study |= {"learners": ["greedy", "kernel"], "figures": {"custom": {"mine": figure}}}
    with pytest.raises(ValueError, match=f"figures.custom.mine.*{message}"):
        LearnersStudy.model_validate(study)


def test_a_figure_that_proves_too_small_is_named_and_the_others_are_drawn(tmp_path):
    custom = {"small": {"x": "n", "width": 2, "height": 1.2}, "error": {"pool": ["noise"]}}
    results = swept(repeats=2, figures={"custom": custom})
    update = FigureUpdate(results, report, tmp_path, "code", lambda path: False)
    (fault,) = update.faults
    assert fault.startswith("invented: the figure small is not drawn: width and height")
    assert {"figures/error.pdf", "figures/time.pdf"} <= update.files.keys()


def test_no_shipped_description_has_markup_that_a_page_would_show():
    files = sorted((BUNDLE / "config" / "studies").glob("*.yaml"))
    descriptions = [yaml.safe_load(file.read_bytes())["description"] for file in files]
    assert descriptions
    assert not [text for text in descriptions if "`" in text]


def test_an_axis_that_is_drawn_cannot_be_pooled():
    with pytest.raises(InputError, match="'n' is drawn, so it cannot be averaged over"):
        plot(swept(), x="n", pool=["n"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pivoted_tables_compile(tmp_path):
    results, labels = swept(), {"param_depth": r"\(d_1\) & 100%", "net": "my_net #1"}
    shapes = [PIVOT, {"pool": ["n", "noise", "width"], "rows": ["learner"], "columns": ["depth"]}]
    shapes += [{"rows": ["n"], "columns": ["noise", "learner", "depth"], "pool": ["width"]}]
    tables = "\n\n".join(results.table(labels=labels, **shape).attrs["latex"] for shape in shapes)
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert r"$d_1$ \& 100\% = 4" in tables

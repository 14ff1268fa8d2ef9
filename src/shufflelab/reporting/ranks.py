"""Ranks over several corpora: their tables, and the critical-difference diagram."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from shufflelab.analysis.columns import in_words
from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.metric_entries import Metric
from shufflelab.analysis.pairing import each_filtered, with_accuracy, with_series
from shufflelab.analysis.ranks import MIN_DATA_SETS, Ranking, data_set_count, ranking
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, file_names, sweeps
from shufflelab.common.errors import InputError
from shufflelab.common.words import counted, in_a_row, sentences
from shufflelab.reporting.contents import Plot, Table
from shufflelab.reporting.latex import marked
from shufflelab.reporting.options import PlotOptions
from shufflelab.reporting.table_options import TableOptions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAME = "ranks"
_TEST = "Wilcoxon's signed-rank test, with Holm's correction over all pairs"
_HEADINGS = {"p_value": "p", "p_holm": "p (Holm)", "p_friedman": "p (Friedman)"}
_LINE_LENGTH = 22


class _Ranked(NamedTuple):
    name: str
    title: str
    ranking: Ranking
    options: TableOptions


def rank_entries(results: Results) -> dict[str, TableOptions]:
    """The entries of the study's `tables` that rank. One that is called `ranks` need not say so."""
    listed = results.study.get("tables", {})
    entries = {name: TableOptions.model_validate(keys) for name, keys in listed.items()}
    implied = NAME if data_set_count(results.runs) >= MIN_DATA_SETS else None
    return {k: v for k, v in entries.items() if (v.kind == NAME if v.kind else k == implied)}


def by_measure(
    results: Results, name: str | None, given: Mapping[str, Any]
) -> tuple[Results, str | None, Mapping[str, Any]]:
    """Make a request for the figure `ranks` with a `y` into one for `ranks-Y`."""
    if name != NAME or not given.get("y") or data_set_count(results.runs) < MIN_DATA_SETS:
        return results, name, given
    measure, *more = PlotOptions.parse({"y": given["y"]}).y or [""]
    if more:
        raise InputError("y: the figure ranks takes one measure.")
    ranking(results, results.runs, measure)  # It refuses a measure that cannot be ranked.
    first, name = rank_entries(results).get(NAME, TableOptions()), _name_of(measure)
    entry = first.model_dump() | {"kind": NAME, "metric": measure, "prefer": None}
    study = results.study | {"tables": results.study.get("tables", {}) | {name: entry}}
    results = replace(results, provenance=results.provenance | {"study": study})
    return results, name, {key: value for key, value in given.items() if key != "y"}


def _name_of(measure: str) -> str:
    return f"{NAME}-{file_names([measure])[0]}"


def _rankings(results: Results, runs: pd.DataFrame) -> Iterator[_Ranked]:
    """By the error, by each metric and as the study asks: for each grid, or else for them all."""
    if data_set_count(runs) < MIN_DATA_SETS:
        return
    own = rank_entries(results)
    first = own.get(NAME, TableOptions())
    metrics = (Metric.model_validate(entry).column for entry in results.study.get("metrics", ()))
    entries = {NAME: first} | {
        _name_of(metric): first.model_copy(update={"metric": metric, "prefer": None})
        for metric in metrics
        if metric != first.metric
    }
    grids = [grid for grid in sweeps(results) if data_set_count(grid.runs) >= MIN_DATA_SETS]
    for grid in grids or [Sweep("", results.runs, [], [])]:
        for name, options in (entries | own).items():
            part = with_series(with_accuracy(runs[runs.index.isin(grid.runs.index)]))
            part = each_filtered(part, options.at) if len(part) else part
            present = {*part["learner"], *part["series"]}
            shown = [n for n in options.learners or part["learner"].unique() if n in present]
            part = part[part["learner"].isin(shown) | part["series"].isin(shown)]
            is_enough = data_set_count(part) >= MIN_DATA_SETS and part["series"].nunique() > 1
            if is_enough and options.metric in part:
                baseline = options.baseline if options.baseline in present else None
                found = ranking(results, part, options.metric, shown, baseline, options.prefer)
                title = grid.title(f"Ranks by {in_words(options.metric)}")
                yield _Ranked(grid.file_name(name), title, found, options)


def rank_tables(results: Results) -> Iterator[Table]:
    """For each ranking, a table of the learners and one of their pairs."""
    made = list(_rankings(results, results.runs))
    for name, title, found, options in made:
        frame, labels = found.table, options.labels
        baseline = frame["baseline"].iloc[0]
        caption = sentences(
            _what(found, options.metric),
            baseline
            and f"Wins, ties and losses are against {labels.get(baseline, baseline)}, and a star "
            f"marks a difference from it with p < {ALPHA} by {_TEST}.",
            found.note,
        )
        best = frame.index[frame["mean_rank"] == frame["mean_rank"].min()]
        differing = frame.index[frame["differs"].eq(True)]
        shown = frame.drop(columns=["data_sets", "baseline", "differs"])
        bold = frozenset((row, 1) for row in best if options.bold)
        starred = frozenset((row, 1) for row in differing if options.stars)
        yield replace(_table(name, title, caption, shown, options), bold=bold, starred=starred)
        caption = sentences(
            "Wins, ties and losses count the data sets on which the learner is better than the "
            f"other, equal and worse. The p-values are those of {_TEST}.",
            found.note,
        )
        pairs = found.pairs.assign(differ=found.pairs["differ"].map({True: "yes", False: "no"}))
        yield _table(f"{name}-pairs", f"{title}: all pairs", caption, pairs, options)
    for name in rank_entries(results):
        if not any(each.name == name or each.name.startswith(f"{name}-") for each in made):
            caption = f"Ranks take two learners with values on {MIN_DATA_SETS} or more data sets."
            yield Table(name, name, caption, pd.DataFrame(columns=["learner"]))


def _table(
    name: str, title: str, caption: str, frame: pd.DataFrame, options: TableOptions
) -> Table:
    digits = 3 if options.digits is None else options.digits
    formats = {"mean_rank": "{:.2f}", "mean": f"{{:.{digits}f}}"}
    formats |= dict.fromkeys(("wins", "ties", "losses"), "{:.0f}")
    cells = {c: frame[c].map(formats[c].format, "ignore") for c in formats if c in frame}
    cells |= {c: frame[c].replace(options.labels) for c in ("learner", "other") if c in frame}
    headings = {column: in_words(column) for column in frame} | _HEADINGS
    headings["mean"] = f"mean {in_words(options.metric)}"
    headings |= marked(options.labels)
    return Table(name, title, caption, frame.assign(**cells), headings=headings)


def _what(found: Ranking, metric: str) -> str:
    size = counted(len(found.values.dropna(how="all")), "data set")
    return f"Each learner's mean rank by {in_words(metric)} over {size}, where 1 is best."


def rank_plots(results: Results, given: PlotOptions) -> Iterator[Plot]:
    """A critical-difference diagram for each ranking, of the runs that the options leave."""
    from shufflelab.reporting.layout import typeset
    from shufflelab.reporting.selection import chosen_sweeps, narrowed
    from shufflelab.reporting.style import footnote

    if data_set_count(results.runs) < MIN_DATA_SETS:
        return
    runs = pd.concat(narrowed(grid, given).runs for grid in chosen_sweeps(results, given))
    runs = runs[runs["learner"].isin(given.learners or runs["learner"])]
    for name, title, found, options in _rankings(results, runs):
        if len(found.mean_ranks) < 2:
            continue
        labels = options.labels | given.labels
        figure = _diagram(found, labels, f"mean rank by {in_words(options.metric)}")
        typeset(figure, options.labels.values())
        bars = sentences(
            f"A bar joins learners that do not differ at p < {ALPHA} by {_TEST}.",
            "A dotted line says so of its two ends alone." if found.ungrouped else "",
        )
        footnote(figure, sentences(bars, found.shortage))
        caption = sentences(_what(found, options.metric), bars, found.note)
        ranks = (f"{labels.get(n, n)} {rank:.2f}" for n, rank in found.mean_ranks.items())
        yield Plot(name, title, caption, figure, found.table, f"{title}: {in_a_row(ranks)}.")


def _diagram(found: Ranking, labels: Mapping[str, str], axis_label: str) -> "Figure":
    """An axis of ranks, from which a line leads to each name: the better half on the left."""
    from shufflelab.reporting.style import blank_figure

    ranks, count = found.mean_ranks, len(found.mean_ranks)
    names = [_wrapped(labels.get(name, name), rank) for name, rank in ranks.items()]
    left, spacing = ceil(count / 2), 0.3 + 0.7 * max(name.count("\n") + 1 for name in names)
    top = 0.4 + 0.4 * (len(found.groups) + len(found.ungrouped)) + spacing / 2
    depths = [top + spacing * (at if at < left else count - 1 - at) for at in range(count)]
    bottom = max(depths) + spacing / 2
    figure = blank_figure(5.0 if count < 7 else 6.5, 0.6 + 0.2 * bottom)
    axes, ends = figure.subplots(), (1 - 0.04 * count, 1.04 * count)
    for at, (rank, depth) in enumerate(zip(ranks, depths, strict=True)):
        axes.plot([rank, rank, ends[at >= left]], [0, depth, depth], color="#555555", linewidth=0.8)
    for level, group in enumerate(found.groups, 1):
        span = [ranks[group[0]] - 0.01 * count, ranks[group[-1]] + 0.01 * count]
        axes.plot(span, [0.4 * level] * 2, color="black", linewidth=3, solid_capstyle="butt")
    for level, pair in enumerate(found.ungrouped, len(found.groups) + 1):
        axes.plot(ranks[pair], [0.4 * level] * 2, ":o", color="black", markersize=3)
    axes.set(xlim=ends, ylim=(bottom, 0), xticks=range(1, count + 1, ceil(count / 15)))
    axes.set_xlabel(axis_label)
    axes.xaxis.set(ticks_position="top", label_position="top")
    # As the labels of ticks, the names get their room from the layout at any width.
    axes.yaxis.set_remove_overlapping_locs(False)
    axes.set_yticks(depths[:left], names[:left])
    axes.set_yticks(depths[left:], names[left:], minor=True)
    axes.tick_params("y", which="both", length=0, pad=3)
    axes.tick_params("y", which="minor", labelleft=False, labelright=True)
    axes.grid(False)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))
    return figure


def _wrapped(name: str, rank: float) -> str:
    text = f"{name} ({rank:.2f})"
    return text if "\\(" in name else textwrap.fill(text, _LINE_LENGTH)

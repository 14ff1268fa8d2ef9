"""Accuracy by task and against model size, where a study compares several labelled corpora."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, series_labels, sweeps
from shufflelab.reporting.contents import Plot, Table, missing_note
from shufflelab.reporting.options import PlotOptions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MEAN = "mean"
_SIZE = "Patterns or n-grams in the model"


def tables(results: Results) -> Iterator[Table]:
    for sweep in _task_sweeps(results):
        scores = _scores(sweep)
        caption = (
            "The share of test strings labelled rightly, averaged over the repeats. The last row "
            f"is the mean over the tasks. {missing_note(sweep.runs)}"
        )
        frame = _wide(scores, "accuracy", "{:.3f}")
        yield Table(sweep.file_name("accuracy"), sweep.title("Accuracy"), caption.strip(), frame)
        if (sized := scores.dropna(subset="size")).size:
            caption = (
                "The number of patterns or n-grams in a model, averaged over the repeats. The "
                "last row is the mean over the tasks."
            )
            frame = _wide(sized, "size", "{:,.0f}")
            yield Table(sweep.file_name("size"), sweep.title("Model size"), caption, frame)


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.reporting.style import footnote, learner_styles, legend_above, panels

    entries = results.study["learners"]
    names = {entry.get("id") or entry["name"]: entry["name"] for entry in entries}
    styles = learner_styles(dict.fromkeys(names.values()))
    for sweep in _task_sweeps(results):
        scores = _scores(sweep).dropna(subset=["size", "accuracy"])
        scores = scores[scores["entry"].isin(options.learners or names)]
        # Entries of one learner differ only in their parameters, so a line joins them.
        scores = scores.assign(line=scores["entry"].map(names)).drop(columns="entry")
        for name, title, caption, points in (
            (
                "size",
                "Accuracy against model size",
                "Each point is one setting of a learner, averaged over the tasks. A model that is "
                "higher and further left is more accurate and shorter to read.",
                scores[scores["is_mean"]],
            ),
            (
                "size-by-task",
                "Accuracy against model size, by task",
                "The same for each task, averaged over its repeats. The panels' scales differ.",
                scores[~scores["is_mean"]],
            ),
        ):
            tasks = points.groupby("task", sort=False)
            if not len(tasks):
                continue
            figure, grid = panels(len(tasks), columns=4, sharex=True)
            for axes, (task, part) in zip(grid, tasks, strict=True):
                _draw(axes, part, styles)
                if name == "size":
                    axes.set(xlabel=_SIZE, ylabel="Mean accuracy over the tasks")
                else:
                    axes.set(title=task, xlabel="Model size", ylabel="Accuracy")
                    axes.tick_params(labelbottom=True)
                    axes.locator_params(axis="x", numticks=4)
            legend_above(figure)
            footnote(figure, missing_note(sweep.runs))
            data = points[["task", "learner", "size", "accuracy"]]
            yield Plot(sweep.file_name(name), sweep.title(title), caption, figure, data)


def _task_sweeps(results: Results) -> list[Sweep]:
    """The grids whose one axis is the corpus, and whose strings came with their labels."""
    return [
        sweep
        for sweep in sweeps(results)
        if sweep.axes == ["corpus"]
        and "train_strings" in sweep.runs
        and sweep.runs["train_strings"].notna().any()
    ]


def _scores(sweep: Sweep) -> pd.DataFrame:
    """A row for each task and learner, and then each learner's mean, if it has every task."""
    runs = sweep.runs
    runs = pd.DataFrame(
        {
            "task": runs["corpus"],
            "entry": runs["learner"],
            "learner": series_labels(runs, sweep.parameters),
            "accuracy": 1 - runs["test_error"],
            "size": runs.get("model_size", float("nan")),
        }
    )
    by_task = runs.groupby(["task", "entry", "learner"], sort=False, as_index=False).mean()
    learners = by_task.drop(columns="task").groupby(["entry", "learner"], sort=False)
    means = learners.mean().where(learners.count() == runs["task"].nunique()).reset_index()
    parts = by_task.assign(is_mean=False), means.assign(task=_MEAN, is_mean=True)
    return pd.concat(parts, ignore_index=True)


def _wide(scores: pd.DataFrame, measure: str, template: str) -> pd.DataFrame:
    """A row for each task, and a column for each learner, both in the study's order."""
    rows = scores.groupby(["is_mean", "task"], sort=False)
    learners = list(scores["learner"].unique())
    cells = [
        [task, *part.set_index("learner")[measure].reindex(learners)] for (_, task), part in rows
    ]
    shown = [
        [task, *("missing" if pd.isna(value) else template.format(value) for value in values)]
        for task, *values in cells
    ]
    return pd.DataFrame(shown, columns=["task", *learners])


def _draw(axes: "Axes", points: pd.DataFrame, styles: dict[str, dict[str, Any]]) -> None:
    from matplotlib import rcParams

    from shufflelab.reporting.style import log_axis

    alone = {"linestyle": "none", "markersize": 1.7 * rcParams["lines.markersize"]}
    for line, part in points.sort_values("size", kind="stable").groupby("line"):
        style: dict[str, Any] = styles[str(line)] | (alone if len(part) == 1 else {})
        # A logarithmic axis has no place for a model without patterns.
        axes.plot(part["size"].clip(lower=1), part["accuracy"], label=line, **style)
    log_axis(axes.xaxis)

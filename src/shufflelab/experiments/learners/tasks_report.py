"""Accuracy by task and against model size, where a study compares several labelled corpora."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from shufflelab.analysis.one_class import one_class_note
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, series_labels, sweeps
from shufflelab.common.words import counted, in_a_row, sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Plot, Table, missing_note

_MEAN = "mean"
_TASKS_PER_FIGURE = 12
_OVER_REPEATS = "means over repeats"
_SIZE = "patterns or n-grams in the model"
_READING = "Each point is a setting of a learner. Higher and further left is better and shorter."


def tables(results: Results) -> Iterator[Table]:
    for sweep in _task_sweeps(results):
        scores = _scores(sweep)
        caption = (
            "The share of test strings labelled rightly, averaged over the repeats. The last row "
            "is the mean over the tasks."
        )
        caption = sentences(caption, one_class_note(sweep.runs), missing_note(sweep.runs))
        frame = _wide(scores, "accuracy", "{:.3f}")
        name, title = sweep.file_name("accuracy"), sweep.title("Accuracy")
        yield Table(name, title, caption, frame, closing_rows=1, footer="Means.")
        if (sized := scores.dropna(subset="size")).size:
            caption = (
                "The number of patterns or n-grams in a model, averaged over the repeats. The "
                "last row is the mean over the tasks."
            )
            frame = _wide(sized, "size", "{:,.0f}")
            name, title = sweep.file_name("size"), sweep.title("Model size")
            closing = int(sized["is_mean"].any())
            yield Table(name, title, caption, frame, closing_rows=closing, footer="Means.")


def mean_accuracies(results: Results) -> pd.Series:
    """Each learner's, over the tasks of the first grid that has several. Empty if none has."""
    for sweep in _task_sweeps(results):
        return _scores(sweep).query("is_mean").set_index("learner")["accuracy"].dropna()
    return pd.Series(dtype=float)


def best_note(results: Results) -> str:
    """Which learner is most accurate over the tasks, and which is next. Empty without tasks."""
    grids, means = _task_sweeps(results), mean_accuracies(results).round(3)
    if len(means) < 2:
        return ""
    tasks = grids[0].title(counted(grids[0].runs["corpus"].nunique(), "task"))
    places = [
        f"{in_a_row(means.index[means == value])} ({value:.3f})"
        for value in means.drop_duplicates().nlargest(2)
    ]
    is_partial = len(means) < series_labels(grids[0].runs, grids[0].parameters).nunique()
    among = " Only learners with a result on every task have a mean." if is_partial else ""
    return (
        f"Over the {tasks}, the highest mean accuracy is that of "
        f"{', followed by '.join(places)}. A higher mean need not be a significant lead.{among}"
    )


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.reporting.figures.presets import preset_plot

    names = {entry.label: entry.name for entry in results.study.learners}
    every = options.model_copy(update={"learners": None, "order": None, "colors": {}})
    for sweep in _task_sweeps(results):
        scores = _scores(sweep).dropna(subset=["size", "accuracy"])
        scores = scores[scores["entry"].isin(options.learners or names)]
        # Entries of one learner differ only in their parameters, so a line joins them.
        # A logarithmic axis has no place for a model without patterns.
        sizes = scores["size"].clip(lower=1)
        points = scores.assign(learner=scores["entry"].map(names), size=sizes, status="ok")
        labels = {"size": _SIZE, **{task: task for task in points["task"]}}
        shared: dict[str, Any] = {"x": "size", "y": "accuracy", "band": "none", "log_x": True}
        draw = partial(preset_plot, results, given=every, note=_READING, labels=labels, **shared)
        means, by_task = points[points["is_mean"]], points[~points["is_mean"]]
        if means["size"].nunique() > 1:
            name, title = sweep.file_name("size"), sweep.title("Accuracy against model size")
            yield draw(runs=means, name=name, title=title, data="means over the tasks")
        tasks = list(by_task["task"].unique())
        for page, first in enumerate(range(0, len(tasks), _TASKS_PER_FIGURE), 1):
            part = by_task[by_task["task"].isin(tasks[first : first + _TASKS_PER_FIGURE])]
            name = sweep.file_name("size-by-task" + (f"-{page}" if page > 1 else ""))
            title = sweep.title("Accuracy against model size, by task")
            if part["size"].nunique() > 1:
                yield draw(runs=part, name=name, title=title, data=_OVER_REPEATS, facet="task")


def _task_sweeps(results: Results) -> list[Sweep]:
    """The grids whose one axis is the corpus, and whose strings came with their labels."""
    return [
        sweep
        for sweep in sweeps(results)
        if sweep.axes == ["corpus"]
        and "test_strings" in sweep.runs
        and sweep.runs["test_strings"].notna().any()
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

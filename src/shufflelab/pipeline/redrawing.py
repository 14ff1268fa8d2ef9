"""Drawing a finished study's figures, tables and report again, with other options."""

import gc
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pandas as pd

from shufflelab.analysis import provenance
from shufflelab.analysis.results import RUNS_FILE, Results
from shufflelab.analysis.sweep import file_names
from shufflelab.common.bundle import shipped_studies
from shufflelab.common.errors import InputError
from shufflelab.common.receipts import OutputFolder
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.figures.listing import INDEX, index_text, listed_figures
from shufflelab.reporting.figures.updating import (
    FigureUpdate,
    added_figures,
    request_of,
    runs_digest,
)
from shufflelab.reporting.pages.study import indexes, render_report
from shufflelab.reporting.rankings import by_measure
from shufflelab.reporting.tables.files import frame_csv, render_tables

STEP = "plot"
"""The name of the receipt of what `shufflelab plot` writes."""


class FiguresLeftOut(InputError):
    """All else was written. It has a line for each figure."""


def redraw(
    results: Results,
    folder: Path,
    name: str | None,
    given: Mapping[str, Any],
    overwrite: bool,
    has_index: bool = False,
) -> Path | None:
    """Draw all figures, or the one that is named or described, whose file is then returned.

    Several studies that are read as one get their joint `runs.csv` too.
    """
    from shufflelab.reporting.figures.kinds import NEW_FIGURE

    refuse_other_results(folder, None if results.origins else results.folder, bool(results.origins))
    experiment, only, faults = EXPERIMENTS[results.study.kind], None, list[str]()
    reporter, destination = experiment.reporter(), OutputFolder(folder, overwrite)
    with _readable(results):
        if name or given.keys() & set(NEW_FIGURE):
            files, only = _one_figure(results, folder, name, given)
        elif given:
            files = _all_figures(results, folder, given)
        else:
            update = FigureUpdate(results, reporter, folder, experiment.figures_code(), _never)
            files = {path: content or "" for path, content in update.files.items()}
            faults = update.faults
        files |= render_tables(results, reporter)
    # A figure that is added leaves the study's own as current as they were.
    is_added = only is not None and _is_new(results, only.stem, name, given)
    with destination.staying_current(["figures", "report"] if is_added else []):
        if results.origins:
            files[RUNS_FILE], results = frame_csv(results.runs), replace(results, folder=folder)
        destination.check([*files, "report.html"])
        destination.add(STEP, files)
        _write_page(results, destination, has_index)
    if faults:
        raise FiguresLeftOut("\n".join(faults))
    return only


def refuse_other_results(folder: Path, own: Path | None, is_joint: bool = False) -> None:
    """Tables and pages must not stand beside runs that they do not show."""
    if own and own.resolve() == folder.resolve():
        return
    if (folder / provenance.FILE).exists() or ((folder / RUNS_FILE).exists() and not is_joint):
        whose = "one study" if is_joint else "another study"
        raise InputError(f"--output: {folder} holds the results of {whose}. Name a new folder.")


def _never(_: str) -> bool:
    return False


def _one_figure(
    results: Results, folder: Path, name: str | None, given: Mapping[str, Any]
) -> tuple[dict[str, str | bytes], Path]:
    """The figure's files with the new index, and the path of its first format."""
    from shufflelab.reporting.figures.drawing import draw_one
    from shufflelab.reporting.figures.files import rendered

    view, spelt, options = by_measure(results, name, given)
    drawing = draw_one(view, EXPERIMENTS[results.study.kind].reporter(), spelt, options)
    entry, files = rendered(drawing)
    entry["runs"] = runs_digest(results)
    if _is_new(results, entry["name"], name, given):
        entry["asked"] = request_of(name, given)
    index = {each["name"]: each for each in (*listed_figures(folder), entry)}
    path = folder / "figures" / f"{entry['name']}.{drawing.options.formats[0]}"
    return files | {INDEX: index_text(index.values())}, path


def _is_new(results: Results, drawn: str, name: str | None, given: Mapping[str, Any]) -> bool:
    """Whether the options describe a figure of their own, and do not vary one of the study's."""
    from shufflelab.reporting.figures.kinds import NEW_FIGURE

    is_described = bool(given.keys() & set(NEW_FIGURE))
    return is_described and drawn not in file_names(results.study.figures.custom or {})


def _all_figures(
    results: Results, folder: Path, given: Mapping[str, Any]
) -> dict[str, str | bytes]:
    from shufflelab.reporting.figures.drawing import draw_all
    from shufflelab.reporting.figures.files import rendered

    index, files, runs = {}, dict[str, str | bytes](), runs_digest(results)
    added = added_figures(results, folder)
    for drawing in draw_all(results, EXPERIMENTS[results.study.kind].reporter(), given):
        if drawing.plot.name not in added:
            entry, own = rendered(drawing)
            index[entry["name"]] = entry | {"runs": runs}
            files |= own
    return files | {INDEX: index_text((index | added).values())}


def _write_page(results: Results, folder: OutputFolder, has_index: bool) -> None:
    place, reporter = folder.path.resolve(), EXPERIMENTS[results.study.kind].reporter()
    has_index |= place.name in shipped_studies() and (place.parent / "all/report.html").exists()
    page = render_report(results, reporter, *indexes(folder.path), has_index)
    folder.add(STEP, {"report.html": page})


def drawn_studies(
    output: Path, overwrite: bool, has_index: bool = True
) -> tuple[list[Path], list[str]]:
    """The result folders in `output` that an index lists. Those that have no page get one.

    Beside shipped studies the user's own are left out, as the index is made to be sent on.
    With `has_index` it is about to stand in `output`, so the pages link to it.
    The folders come with a message for each figure that could not be drawn.
    """
    found = [path.parent for path in sorted(output.glob("*/provenance.json"))]
    if not found:
        raise InputError(f"{output} holds no result folders to make an index of.")
    folders = [output / name for name in shipped_studies() if output / name in found] or found
    is_first_index = has_index and not (output / "all/report.html").exists()
    due = [folder for folder in folders if is_first_index or not _has_page(folder)]
    # The largest first, so that no core is left with one of them at the end.
    due.sort(key=lambda folder: -sum(file.stat().st_size for file in folder.glob("*.*")))
    draw = partial(_complete, overwrite=overwrite, has_index=has_index)
    if len(due) < 2:
        return folders, list(chain(*map(draw, due)))
    workers, spawn = min(len(due), _cores()), get_context("spawn")
    # The workers collect garbage as seldom as this process does.
    with ProcessPoolExecutor(workers, spawn, gc.set_threshold, gc.get_threshold()) as pool:
        return folders, list(chain(*pool.map(draw, due)))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _has_page(folder: Path) -> bool:
    return all(path.is_file() for path in (folder / "report.html", *indexes(folder)))


def _complete(folder: Path, overwrite: bool, has_index: bool) -> list[str]:
    """Draw a study that has no page, and return its faults. One that has needs only the link."""
    if _has_page(folder):
        _write_page(open_results(folder), OutputFolder(folder, overwrite), has_index)
        return []
    try:
        redraw(open_results(folder), folder, None, {}, overwrite, has_index)
    except FiguresLeftOut as error:
        return str(error).splitlines()
    return []


@contextmanager
def _readable(results: Results) -> Iterator[None]:
    """Refuse a `runs.csv` that was edited so that it lacks a column, or has words for numbers."""
    runs, path = results.runs, results.folder / "runs.csv"
    for column in runs.columns.difference(results.record.text_columns):
        cells = runs[column].dropna()
        if len(words := cells[pd.to_numeric(cells, errors="coerce").isna()]):
            row, cell = words.index[0], words.iloc[0]
            raise InputError(
                f"{path}, row {row + 2}: {column} is {str(cell)[:40]!r}, not a number. "
                "Leave the cell empty if there is no value."
            )
    for column in ("status", "machine", "threads", *results.record.axis_columns):
        if column not in runs:
            raise InputError(f"{path} has no column {column}. Run the study again to restore it.")
    try:
        yield
    except KeyError as error:
        # Which measures a report reads depends on its kind; pandas names the one that it missed.
        wanted = str(error.args[0]).removeprefix("Column not found: ").removesuffix(" not in index")
        raise InputError(
            f"{path} has no column {wanted}. Run the study again to restore it."
        ) from error

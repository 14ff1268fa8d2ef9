"""Drawing a finished study's figures, tables and report again, with other options."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.bundle import shipped_studies
from shufflelab.common.errors import InputError
from shufflelab.common.receipts import OutputFolder
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.figures.drawing import Given, draw_all, draw_one
from shufflelab.reporting.figures.files import figure_files, listed_figures
from shufflelab.reporting.figures.kinds import NEW_FIGURE
from shufflelab.reporting.pages.study import indexes, render_report
from shufflelab.reporting.rankings import by_measure
from shufflelab.reporting.tables.files import frame_csv, render_tables


def redraw(
    results: Results, folder: Path, name: str | None, given: Given, overwrite: bool
) -> Path | None:
    """Draw all figures, or the one that is named or described, whose file is then returned.

    Several studies that are read as one get their joint `runs.csv` too.
    """
    if results.origins and (folder / "provenance.json").exists():
        raise InputError(f"--output: {folder} holds the results of one study. Name a new folder.")
    reporter, only = EXPERIMENTS[results.study.kind].reporter(), None
    with _readable(results):
        if name or given.keys() & set(NEW_FIGURE):
            view, name, given = by_measure(results, name, given)
            drawing = draw_one(view, reporter, name, given)
            files = figure_files([drawing], listed_figures(folder))
            only = folder / "figures" / f"{drawing.plot.name}.{drawing.options.formats[0]}"
        else:
            files = figure_files(draw_all(results, reporter, given))
        files |= render_tables(results, reporter)
    destination, place = OutputFolder(folder, overwrite), folder.resolve()
    if results.origins:
        files["runs.csv"], results = frame_csv(results.runs), replace(results, folder=folder)
    destination.check([*files, "report.html"])
    destination.add("plot", files)
    has_index = place.name in shipped_studies() and (place.parent / "all/report.html").exists()
    page = render_report(results, reporter, *indexes(folder), has_index)
    destination.add("plot", {"report.html": page})
    return only


def drawn_studies(output: Path, overwrite: bool) -> list[Path]:
    """The result folders in `output` that an index lists. Those that have no page get one.

    Beside shipped studies the user's own are left out, as the index is made to be sent on.
    """
    found = [path.parent for path in sorted(output.glob("*/provenance.json"))]
    if not found:
        raise InputError(f"{output} holds no result folders to make an index of.")
    folders = [output / name for name in shipped_studies() if output / name in found] or found
    for folder in folders:
        if not all(path.is_file() for path in (folder / "report.html", *indexes(folder))):
            redraw(open_results(folder), folder, None, {}, overwrite)
    return folders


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

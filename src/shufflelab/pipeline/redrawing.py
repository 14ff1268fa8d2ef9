"""Putting redrawn figures and tables in a folder, with a report that shows them."""

from pathlib import Path

from shufflelab.analysis.results import Results
from shufflelab.common.outputs import Files, write_files
from shufflelab.reporting.pages import render_report


def redraw(results: Results, folder: Path, files: Files, overwrite: bool) -> None:
    write_files(folder, files)
    write_files(folder, render_report(results, folder))

"""Putting redrawn figures and tables in a folder, with a report that shows them."""

from pathlib import Path

from shufflelab.analysis.results import Results
from shufflelab.common.bundle import shipped_studies
from shufflelab.common.outputs import Files
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.result_folder import ResultFolder
from shufflelab.reporting.pages import render_report


def redraw(results: Results, folder: Path, files: Files, overwrite: bool) -> None:
    destination = ResultFolder(folder, overwrite)
    destination.check([*files, "report.html"])
    destination.add("plot", files)
    reporter, place = EXPERIMENTS[results.study["kind"]].reporter(), folder.resolve()
    has_index = place.name in shipped_studies() and (place.parent / "all/report.html").exists()
    destination.add("plot", render_report(results, reporter, folder, has_index))

"""`shufflelab plot`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.arguments import Overwrite, ResultsFolder
from shufflelab.cli.messages import warn


class Style(StrEnum):
    paper = "paper"
    talk = "talk"


class Format(StrEnum):
    pdf = "pdf"
    png = "png"
    svg = "svg"


def plot(
    results: ResultsFolder,
    output: Annotated[Path | None, typer.Option(help="By default, RESULTS itself.")] = None,
    x: Annotated[str | None, typer.Option(help="The axis to plot against.")] = None,
    facet: Annotated[str | None, typer.Option(help="The axis that runs across panels.")] = None,
    learners: Annotated[
        list[str] | None, typer.Option(help="The learners to draw, with commas between.")
    ] = None,
    style: Style = Style.paper,
    formats: Annotated[
        list[Format] | None, typer.Option("--format", help="Repeatable; by default pdf and png.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Redraw figures, tables and the report from the result tables. No learner runs."""
    from shufflelab.analysis.results import Results
    from shufflelab.pipeline.experiments import EXPERIMENTS
    from shufflelab.pipeline.redrawing import redraw
    from shufflelab.reporting.contents import timing_warning
    from shufflelab.reporting.figures import render_figures
    from shufflelab.reporting.options import PlotOptions
    from shufflelab.reporting.tables import render_tables

    read = Results.read(results)
    folder = output or read.folder
    options = PlotOptions(
        x=x,
        facet=facet,
        learners=tuple(name.strip() for names in learners or () for name in names.split(",")),
        style=style.value,
        formats=tuple(choice.value for choice in formats or (Format.pdf, Format.png)),
    )
    reporter = EXPERIMENTS[read.study["kind"]].reporter()
    files = {**render_figures(read, reporter, options), **render_tables(read, reporter)}
    redraw(read, folder, files, overwrite)
    if warning := timing_warning(read.ok):
        warn(warning)
    print(f"Figures, tables and report.html are in {folder}")

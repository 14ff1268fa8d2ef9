"""Commands that read a folder of results."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.messages import warn

ResultsFolder = Annotated[Path, typer.Argument(help="A folder such as results/paper.")]


class Style(StrEnum):
    paper = "paper"
    talk = "talk"


class Format(StrEnum):
    pdf = "pdf"
    png = "png"
    svg = "svg"


class SplitFormat(StrEnum):
    csv = "csv"
    abbadingo = "abbadingo"


def compare(results_a: ResultsFolder, results_b: ResultsFolder) -> None:
    """Say whether two results agree, times aside. Exits with 1 if they differ."""
    from shufflelab.studies.results import Results, differences

    first = Results.read(results_a)
    found = differences(first, Results.read(results_b))
    if found:
        print("The results differ:", *found, sep="\n  ")
        raise typer.Exit(1)
    print(f"The results agree in all {len(first.runs):,} runs, times aside.")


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
) -> None:
    """Redraw figures, tables and the report from the result tables. No learner runs."""
    from shufflelab.reporting.figures import write_figures
    from shufflelab.reporting.pages import write_report
    from shufflelab.reporting.parts import PlotOptions, timing_warning
    from shufflelab.reporting.tables import write_tables
    from shufflelab.studies.results import Results

    read = Results.read(results)
    folder = output or _folder(results)
    options = PlotOptions(
        x=x,
        facet=facet,
        learners=tuple(name.strip() for names in learners or () for name in names.split(",")),
        style=style.value,
        formats=tuple(choice.value for choice in formats or (Format.pdf, Format.png)),
    )
    write_figures(read, folder, options)
    write_tables(read, folder)
    write_report(read, folder)
    if warning := timing_warning(read.ok):
        warn(warning)
    print(f"Figures, tables and report.html are in {folder}")


def export(
    results: ResultsFolder,
    run_id: Annotated[str, typer.Argument(help="From the first column of runs.csv.")],
    output: Annotated[Path | None, typer.Option(help="By default, export-RUN_ID.")] = None,
    split_format: Annotated[SplitFormat, typer.Option("--format")] = SplitFormat.csv,
    cache: Annotated[Path | None, typer.Option(help="By default, the one the study used.")] = None,
) -> None:
    """Write a run's training set, test set and target, for other tools."""
    from shufflelab.common.files import write_text
    from shufflelab.running.export import recover_split, split_files
    from shufflelab.studies.results import Results

    read = Results.read(results)
    used = _folder(results) / read.provenance.get("cache", "")
    cache = cache or (used if (used / "plans").is_dir() else Path(".shufflelab"))
    split = recover_split(read, run_id, cache)
    files = split_files(split, split_format == SplitFormat.abbadingo)
    folder = output or Path(f"export-{run_id}")
    for name, text in files.items():
        write_text(folder / name, text)
    print(f"Wrote {', '.join(sorted(files))} in {folder}")


def _folder(results: Path) -> Path:
    return results if results.is_dir() else results.parent

"""`shufflelab export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.arguments import DataSource, NsfSource, Overwrite, ResultsFolder


class SplitFormat(StrEnum):
    csv = "csv"
    abbadingo = "abbadingo"


def export(
    results: ResultsFolder,
    run_id: Annotated[str, typer.Argument(help="From the first column of runs.csv.")],
    output: Annotated[
        Path | None, typer.Option(help="The folder to write.  [default: export-RUN_ID]")
    ] = None,
    split_format: Annotated[
        SplitFormat,
        typer.Option("--format", help="CSV tables, or the format of automata learners."),
    ] = SplitFormat.csv,
    cache: Annotated[
        Path | None, typer.Option(help="The folder with the downloads; by default the study's.")
    ] = None,
    nsf_source: NsfSource = None,
    data_source: DataSource = None,
    overwrite: Overwrite = False,
) -> None:
    """Write one run's strings, labels and target as files."""
    from shufflelab.analysis.results import Results
    from shufflelab.experiments.learners.export import split_files, write_export
    from shufflelab.experiments.learners.replay import recovered_run

    with recovered_run(Results.read(results), run_id, cache, nsf_source, data_source) as (_, split):
        files = split_files(split, split_format == SplitFormat.abbadingo)

    folder = output or Path(f"export-{run_id}")
    write_export(folder, run_id, files, overwrite)
    print(f"Wrote {', '.join(sorted(files))} in {folder}")

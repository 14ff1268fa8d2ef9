"""The commands that work on a result folder: `compare`, `reproduce` and `export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.arguments import Cores, DataSource, NsfSource, Overwrite, ResultsFolder
from shufflelab.cli.run import stoppable


def compare(results_a: ResultsFolder, results_b: ResultsFolder) -> None:
    """Say whether two result folders agree.

    If not, say by how much they differ and which is better, and exit with 1. Times are
    not compared.
    """
    from shufflelab.analysis.differences import differences, uncompared
    from shufflelab.pipeline.opening import open_results

    first, second = open_results(results_a), open_results(results_b)
    found = differences(first, second)
    if found:
        print(f"The results differ (first: {results_a}; second: {results_b}):", *found, sep="\n  ")
    else:
        print(f"The results agree in all {len(first.runs):,} runs, times aside.")
    for line in uncompared(first, second):
        print(line)
    if found:
        raise typer.Exit(1)


def reproduce(
    results: ResultsFolder,
    nsf_source: NsfSource = None,
    data_source: DataSource = None,
    cores: Cores = None,
    output: Annotated[
        Path | None, typer.Option(help="Keep the new results, in a folder under this one.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Run a result folder's study again, and compare the results.

    It uses a fresh cache, and exits with 1 if the results differ. This runs the code that the
    folder holds or names, so use it only on folders that you trust.
    """
    from shufflelab.analysis.provenance import FOLDER_FORMAT
    from shufflelab.pipeline.opening import open_results
    from shufflelab.workflow.reproducing import reproduce

    first, arguments = open_results(results), ["--cores", str(cores)] if cores else []
    code = ", ".join(f"code/{name}" for name in first.record.code or ())
    print(f"This runs the code that {results} holds or names{f': {code}' if code else '.'}")
    with stoppable():
        found = reproduce(first, arguments, nsf_source, data_source, output, overwrite)
    if found.differences:
        print("The results differ:", *found.differences, sep="\n  ")
    else:
        print(f"The results agree in all {len(first.runs):,} runs, times aside.")
    for name in found.edited:
        print(
            f"The project's {name} differs from code/{name}, which made these results and was run."
        )
    for line in found.corrections:
        print(line)
    if first.record.format < FOLDER_FORMAT:
        print("Its tables come from the older tests of an earlier release, and are not compared.")
    elif not found.differences:
        print("Its tables, verdicts and the data of its figures follow from those runs.")
    if found.circumstances:
        print("What is not as it was:", *found.circumstances, sep="\n  ")
    elif found.differences and not found.corrections:
        print("The code, data and package versions are as they were.")
    raise typer.Exit(1 if found.differences or found.has_failed_runs else 0)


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
    from shufflelab.experiments.learners.export import split_files, write_export
    from shufflelab.experiments.learners.replay import recovered_run
    from shufflelab.pipeline.opening import open_results

    with recovered_run(open_results(results), run_id, cache, nsf_source, data_source) as (_, split):
        files = split_files(split, split_format == SplitFormat.abbadingo)

    folder = output or Path(f"export-{run_id}")
    write_export(folder, run_id, files, overwrite)
    print(f"Wrote {', '.join(sorted(files))} in {folder}")

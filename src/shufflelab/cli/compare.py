"""`shufflelab compare`."""

import typer

from shufflelab.cli.arguments import ResultsFolder


def compare(results_a: ResultsFolder, results_b: ResultsFolder) -> None:
    """Say whether two result folders agree.

    If not, say by how much they differ and which is better, and exit with 1. Times are
    not compared.
    """
    from shufflelab.analysis.differences import differences, uncompared
    from shufflelab.analysis.results import Results

    first, second = Results.read(results_a), Results.read(results_b)
    found = differences(first, second)
    if found:
        print(f"The results differ (first: {results_a}; second: {results_b}):", *found, sep="\n  ")
    else:
        print(f"The results agree in all {len(first.runs):,} runs, times aside.")
    for line in uncompared(first, second):
        print(line)
    if found:
        raise typer.Exit(1)

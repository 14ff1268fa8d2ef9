"""`shufflelab compare`."""

import typer

from shufflelab.cli.arguments import ResultsFolder


def compare(results_a: ResultsFolder, results_b: ResultsFolder) -> None:
    """Say whether two results agree, times aside. Exits with 1 if they differ."""
    from shufflelab.analysis.differences import differences
    from shufflelab.analysis.results import Results

    first = Results.read(results_a)
    found = differences(first, Results.read(results_b))
    if found:
        print("The results differ:", *found, sep="\n  ")
        raise typer.Exit(1)
    print(f"The results agree in all {len(first.runs):,} runs, times aside.")

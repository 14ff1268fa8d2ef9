"""`shufflelab export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.arguments import ResultsFolder


class SplitFormat(StrEnum):
    csv = "csv"
    abbadingo = "abbadingo"


def export(
    results: ResultsFolder,
    run_id: Annotated[str, typer.Argument(help="From the first column of runs.csv.")],
    output: Annotated[Path | None, typer.Option(help="By default, export-RUN_ID.")] = None,
    split_format: Annotated[SplitFormat, typer.Option("--format")] = SplitFormat.csv,
    cache: Annotated[Path | None, typer.Option(help="By default, the one the study used.")] = None,
) -> None:
    """Write a run's training set, test set and target, for other tools."""
    from shufflelab.analysis.results import Results
    from shufflelab.common.files import write_text
    from shufflelab.experiments.learners.export import recover_split, split_files

    read = Results.read(results)
    used = read.folder / read.provenance.get("cache", "")
    cache = cache or (used if (used / "plans").is_dir() else Path(".shufflelab"))
    split = recover_split(read, run_id, cache)
    files = split_files(split, split_format == SplitFormat.abbadingo)
    folder = output or Path(f"export-{run_id}")
    for name, text in files.items():
        write_text(folder / name, text)
    print(f"Wrote {', '.join(sorted(files))} in {folder}")

"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ResultsFolder = Annotated[
    Path, typer.Argument(help="A study's result folder, such as results/paper.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace files that shufflelab did not write.")
]
NsfSource = Annotated[
    str | None,
    typer.Option(
        metavar="URL-OR-PATH", help="A copy of the NSF archive, in place of its public addresses."
    ),
]
DataSource = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        file_okay=False,
        metavar="FOLDER",
        help="Copies of the data files that a study names by URL.",
    ),
]
Cores = Annotated[
    int | None, typer.Option(min=1, help="How many jobs run at once.  [default: all]")
]

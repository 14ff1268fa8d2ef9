"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ResultsFolder = Annotated[Path, typer.Argument(help="A folder such as results/paper.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace files that shufflelab did not write.")
]

"""Small commands."""

import json
from pathlib import Path
from typing import Annotated

import typer


def count_letters(
    archive: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Part1.zip.")],
) -> None:
    """Print the letter pair counts of the 1993 abstracts, which define the built-in corpus."""
    from shufflelab.data.archive import verify
    from shufflelab.data.builtin import count_pairs
    from shufflelab.data.nsf import read_year

    verify(archive)
    abstracts, about = read_year(archive, 1993)
    follows = count_pairs(dict.fromkeys(abstracts))
    rows = ",\n".join(f'    "{letter}": {json.dumps(row)}' for letter, row in follows.items())
    print(f'{{\n  "measured_on": {json.dumps(about)},\n  "follows": {{\n{rows}\n  }}\n}}')

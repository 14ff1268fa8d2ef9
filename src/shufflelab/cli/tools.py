"""Small commands."""

import json
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.common.errors import InputError


def draw(
    pattern: Annotated[str, typer.Argument(help="Such as '(a|b|d)a(b|c)'.")],
    alphabet: Annotated[str, typer.Option(help="Symbols besides the pattern's own.")] = "",
    output: Annotated[Path, typer.Option(help="A .pdf, .png or .svg.")] = Path("automaton.pdf"),
) -> None:
    """Draw a pattern's automaton, as in Figure 1 of the paper."""
    import matplotlib as mpl

    from shufflelab.common.outputs import write_files
    from shufflelab.language.ideal import ShuffleIdeal
    from shufflelab.reporting.automaton import MAX_STEPS, draw_automaton
    from shufflelab.reporting.figures import figure_bytes
    from shufflelab.reporting.style import rc_params

    ideal = ShuffleIdeal.parse(pattern)
    if len(ideal) > MAX_STEPS:
        raise InputError(f"A drawing has room for {MAX_STEPS} steps, not {len(ideal):,}.")
    if output.suffix.lower() not in (".pdf", ".png", ".svg"):
        raise InputError(f"--output: {output} must end in .pdf, .png or .svg.")
    with mpl.rc_context(rc_params("paper")):
        figure = draw_automaton(ideal.automaton(alphabet))
        write_files(output.parent, {output.name: figure_bytes(figure, output.suffix[1:].lower())})
    print(f"Wrote {output}")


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

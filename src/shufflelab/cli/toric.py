"""`shufflelab toric`: new sentences from a text."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from shufflelab.cli.messages import warn
from shufflelab.common.errors import InputError


def toric(
    file: Annotated[Path, Argument(help="A text with one sentence a line.", metavar="FILE")],
    grammar: Annotated[
        Path | None, Option(help="A grammar in bracket notation, in place of a learned one.")
    ] = None,
    unbalanced: Annotated[
        bool, Option("--unbalanced", help="Accept a --grammar whose weights are only ratios.")
    ] = False,
    penalty: Annotated[
        float | None,
        Option(help="The learner's price for size; more generalises more.  [default: 0.5]"),
    ] = None,
    steps: Annotated[int, Option(min=1, help="How often to split and merge the text.")] = 100,
    seed: Annotated[int, Option(min=0, help="The seed of every draw.")] = 0,
    top: Annotated[
        int | None, Option(min=0, help="Print only this many of the new sentences.")
    ] = None,
    save_grammar: Annotated[
        Path | None, Option(help="Write the grammar to this new file, for --grammar.")
    ] = None,
    encoding: Annotated[str, Option(help="The encoding of both files.")] = "utf-8-sig",
) -> None:
    """Learn a toric grammar from a text, and print it and the new sentences that it leads to."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from shufflelab.common.files import write_text
    from shufflelab.data.sentences import read_grammar, read_sentences
    from shufflelab.toric import estimate_language, learn_grammar

    if grammar and penalty is not None:
        raise InputError("--penalty is for learning a grammar; drop it, or drop --grammar.")
    if save_grammar and save_grammar.exists():
        raise InputError(f"--save-grammar: {save_grammar} exists. Remove it or name another file.")
    text = read_sentences(file, encoding)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        if grammar:
            reference = read_grammar(grammar, encoding, balanced=not unbalanced)
        else:
            rounds = bar.add_task("Learning", total=None)
            options: dict[str, Any] = {} if penalty is None else {"penalty": penalty}
            reference = learn_grammar(text, progress=lambda _: bar.advance(rounds), **options)
            bar.remove_task(rounds)
        if save_grammar:
            write_text(save_grammar, f"{reference}\n")
        chain = bar.add_task("Splitting and merging", total=steps)
        estimate = estimate_language(
            text, reference, steps=steps, seed=seed, progress=lambda _: bar.advance(chain)
        )

    print(f"# Grammar, {'given' if grammar else 'learned'}: {_count(len(reference), 'piece')}")
    print(reference)
    print(
        f"\n# {_count(len(estimate.new), 'new sentence')} from {_count(len(text), 'sentence')} in "
        f"{_count(steps, 'step')}, of total probability {sum(estimate.new.values()):.3f}"
    )
    shown = list(estimate.new.items())[:top]
    sys.stdout.writelines(f"{share:.6g}\t{' '.join(words)}\n" for words, share in shown)
    if estimate.unparsed:
        warn(f"The grammar does not parse {estimate.unparsed:,} of the sentences; they stay whole.")
    if estimate.steps_given_up:
        warn(
            f"{estimate.steps_given_up:,} of the steps kept the previous text, because their "
            "merges had cycles or too long a sentence. The grammar is very recursive."
        )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

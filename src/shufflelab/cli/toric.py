"""`shufflelab toric`: a grammar and new sentences from a text, or the parses of other sentences."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from shufflelab.cli.arguments import Overwrite
from shufflelab.common.errors import InputError
from shufflelab.common.messages import warn
from shufflelab.common.outputs import refuse_foreign, refuse_unwritable
from shufflelab.common.words import counted

if TYPE_CHECKING:
    from shufflelab.toric import Grammar
    from shufflelab.toric.text import Sentence


def toric(
    file: Annotated[
        Path | None,
        Argument(
            help="A text with one sentence a line. Not needed for --grammar with --parse.",
            metavar="FILE",
        ),
    ] = None,
    grammar: Annotated[
        Path | None,
        Option(help="Use this grammar and learn none: rules (S -> NP VP), or pieces in brackets."),
    ] = None,
    unbalanced: Annotated[
        bool, Option("--unbalanced", help="Accept pieces whose weights are only ratios.")
    ] = False,
    penalty: Annotated[
        float | None,
        Option(help="The learner's price for size; more generalises more. 0.5 unless given."),
    ] = None,
    steps: Annotated[int, Option(min=1, help="How often to split and merge the text.")] = 100,
    seed: Annotated[int, Option(min=0, help="The seed of the splits and merges.")] = 0,
    top: Annotated[
        int | None, Option(min=0, help="Print only this many of the new sentences.")
    ] = None,
    save_grammar: Annotated[
        Path | None, Option(help="Write the grammar to this file, for --grammar.")
    ] = None,
    encoding: Annotated[str, Option(help="The encoding of the files that are read.")] = "utf-8-sig",
    parse: Annotated[
        Path | None,
        Option(
            help="Print the score and tree of each sentence of this file, and make no new ones."
        ),
    ] = None,
    running_text: Annotated[
        str | None,
        Option(
            metavar="LANGUAGE",
            help="Cut paragraphs into sentences and words, by the rules of a language: en, de, ...",
        ),
    ] = None,
    rules: Annotated[
        bool, Option("--rules", help="Print and save the grammar as rules, such as S -> X1 X2.")
    ] = False,
    effort: Annotated[
        float | None, Option(help="How many times as long the learner may search. 1 unless given.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Learn a grammar from a text, and make or parse sentences."""
    from shufflelab.data.sentences import is_saved_grammar, read_grammar, write_grammar
    from shufflelab.toric import learn_grammar

    learning = {k: v for k, v in (("penalty", penalty), ("effort", effort)) if v is not None}
    for name in learning if grammar else ():
        raise InputError(f"--{name} is for learning a grammar; drop it, or drop --grammar.")
    if not file and not (grammar and parse):
        raise InputError("Give a FILE of sentences, or both --grammar and --parse.")
    if parse and top is not None:
        raise InputError("--top is for new sentences, and --parse makes none; drop one of them.")
    if save_grammar:
        if save_grammar.exists() and any(p and p.samefile(save_grammar) for p in (file, parse)):
            raise InputError(f"--save-grammar: {save_grammar} holds the sentences. Name another.")
        refuse_foreign(save_grammar, overwrite, is_saved_grammar)
        refuse_unwritable(save_grammar)
    text, others = (_read(path, encoding, running_text) if path else [] for path in (file, parse))
    if grammar:
        reference = read_grammar(grammar, encoding, balanced=not unbalanced)
        _warn_of_missing_rules(reference, [*text, *others])
    else:
        with _progress("Learning") as advance:
            reference = learn_grammar(text, progress=advance, **learning)  # type: ignore[arg-type]
    # Rules need no balance, so as pieces they might not be read back.
    as_rules = rules or (reference.names and not reference.is_balanced() and not unbalanced)
    written = reference.as_rules() if as_rules else str(reference)
    if save_grammar:
        write_grammar(save_grammar, written)
    if parse:
        _print_parses(others, reference)
    else:
        print(f"# Grammar, {'given' if grammar else 'learned'}: {counted(len(reference), 'piece')}")
        print(written)
        _print_new_sentences(text, reference, steps, seed, top)


def _read(path: Path, encoding: str, language: str | None) -> list["Sentence"]:
    from shufflelab.data.sentences import read_sentences
    from shufflelab.toric.text import is_paragraph

    text = read_sentences(path, encoding, language=language)
    if language is None and (paragraphs := list(filter(is_paragraph, text))):
        start = " ".join(paragraphs[0][:8])
        warn(
            f"{path} seems to have several sentences on {counted(len(paragraphs), 'line')}, such "
            f"as '{start} ...', and each line is read as one sentence. To split paragraphs "
            "into sentences, pass --running-text with the language, as in --running-text en."
        )
    return text


def _warn_of_missing_rules(grammar: "Grammar", text: list["Sentence"]) -> None:
    """In rules, a symbol that has no rule of its own is a word, which hides a slip."""
    words = {word for sentence in text for word in sentence}
    odd = [w for w in grammar.word_counts() if w.isupper() and w[1:] and w not in words]
    if grammar.names and odd:
        warn(f"The grammar has no rule for {', '.join(odd[:5])}, so it reads that as a word.")


def _print_new_sentences(
    text: list["Sentence"], grammar: "Grammar", steps: int, seed: int, top: int | None
) -> None:
    from shufflelab.toric import estimate_language

    with _progress("Splitting and merging", steps) as advance:
        estimate = estimate_language(text, grammar, steps=steps, seed=seed, progress=advance)
    print(
        f"\n# {counted(len(estimate.new), 'new sentence')} from {counted(len(text), 'sentence')} "
        f"in {counted(steps, 'step')}, of total probability {sum(estimate.new.values()):.3f}"
    )
    shown = list(estimate.new.items())[:top]
    sys.stdout.writelines(f"{share:.6g}\t{' '.join(words)}\n" for words, share in shown)
    if estimate.unparsed:
        warn(
            f"The grammar does not parse {estimate.unparsed:,} of the sentences; they stay whole. "
            "To see which and why, give the text to --parse."
        )
    elif len(grammar.label_totals()) == 1:
        warn(
            "The grammar keeps every sentence whole, so none is new. "
            "Learning needs several sentences that have parts in common."
        )
    if estimate.steps_given_up:
        warn(
            f"{estimate.steps_given_up:,} of the steps kept the previous text, because their "
            "merges had cycles or too long a sentence. The grammar is very recursive."
        )


def _print_parses(text: list["Sentence"], grammar: "Grammar") -> None:
    from shufflelab.toric import parse_sentences

    parses = parse_sentences(text, grammar)
    parsed, unknown = sum(bool(p.tree) for p in parses), sum(bool(p.unknown_words) for p in parses)
    print(
        f"# {counted(len(parses), 'sentence')}: {parsed:,} parsed, {unknown:,} with an unknown "
        f"word, {len(parses) - parsed - unknown:,} with no parse"
    )
    for each in parses:
        unknown_words = " ".join(each.unknown_words)
        noun = "words" if each.unknown_words[1:] else "word"
        cause = f"unknown {noun}: {unknown_words}" if unknown_words else "no parse"
        print(f"{each.log_probability:.6g}\t{' '.join(each.words)}\t{each.tree or cause}")


@contextmanager
def _progress(title: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)

"""What `shufflelab learn` does and prints, once its inputs are read."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from shufflelab.cli.examples import example_lines, printable
from shufflelab.cli.fitting import ChosenLearner
from shufflelab.cli.messages import warn
from shufflelab.cli.saved_model import Model, save_model
from shufflelab.cli.scores import cross_validated, on_sample
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten
from shufflelab.data.formats.reading import LabelledStrings
from shufflelab.data.formats.records import Layout, Symbols
from shufflelab.language.hypotheses import IdealUnion
from shufflelab.language.ideal import ShuffleIdeal


def learn_and_report(
    learner: ChosenLearner,
    train: LabelledStrings,
    test: LabelledStrings | None,
    layout: Layout,
    folds: int,
    output: Path | None,
) -> None:
    print(_description(train), flush=True)
    _warn_of_likely_slips(train)
    try:
        model = learner.fit(train.strings, np.array(train.positive))
    except InputError as error:
        raise InputError(f"{_names(train)}: {error}") from None
    hypothesis = model.hypothesis_ if learner.learns_patterns else None
    if hypothesis is not None:
        print(f"\nPattern: {hypothesis}", flush=True)
        if hypothesis in (ShuffleIdeal(), IdealUnion()):
            print(f"  It matches {'every' if '' in hypothesis else 'no'} string.", _advice(train))
        if output:
            # Saved at once, so that interrupting a long cross-validation loses nothing.
            save_model(output, Model(hypothesis, train.classes, layout), _origin(learner, train))
    if test:
        evaluation = on_sample(f"Tested on {_description(test)}", model, train, test)
    else:
        evaluation = cross_validated(learner.fit, train, folds, learner.seed) or on_sample(
            "On the training strings themselves, which flatters the learner", model, train, train
        )
    print(f"\n{evaluation.title.removesuffix('.')}:", *evaluation.table(learner.name), sep="\n")
    if repeats := _repeats(train, test):
        print(f"  {repeats}")
    if hypothesis is not None:
        print("\nExamples, with the match in brackets:")
        print(*example_lines(hypothesis, test or train), sep="\n")
    if output:
        print(f"\nThe model is in {output}")


def _names(sample: LabelledStrings) -> str:
    return printable(" and ".join(str(file.path) for file in sample.files))


def _description(sample: LabelledStrings) -> str:
    count, positives = len(sample.strings), sum(sample.positive)
    lengths = list(map(len, sample.strings))
    span = " to ".join(f"{length:,}" for length in sorted({min(lengths), max(lengths)}))
    label = f" ({printable(sample.classes.positive)})" * (len(sample.files) == 1)
    return (
        f"{_names(sample)}: {count:,} strings of length {span} over "
        f"{len(set().union(*sample.strings)):,} symbols, {positives:,} of them positive{label}."
    )


def _advice(sample: LabelledStrings) -> str:
    other = "swap the files" if len(sample.files) > 1 else "name that class with --positive"
    return f"If the other class may hold a pattern, {other}."


def _warn_of_likely_slips(sample: LabelledStrings) -> None:
    """Symbols stay as typed, so say where that is probably not what was meant."""
    symbols = sorted(set().union(*sample.strings))
    is_fasta = any(file.format == "fasta" for file in sample.files)
    first_spelling: dict[str, str] = {}
    for symbol in symbols:
        other = first_spelling.setdefault(symbol.upper(), symbol)
        if other != symbol and (is_fasta or len(symbol) > 1):
            warn(
                f"{shorten(other)} and {shorten(symbol)} are two symbols; --upper-case merges them."
            )
            break
    if " " in symbols and not any(" " in str(string).strip() for string in sample.strings):
        file, line = next(
            (file, line)
            for file in sample.files
            for line, string in zip(file.lines, file.strings, strict=True)
            if " " in string
        )
        warn(f"{file.path}, line {line}: the space before or after the string counts as a symbol.")


def _repeats(train: LabelledStrings, test: LabelledStrings | None) -> str:
    """Strings seen in training make a score look better than it is on new ones."""
    seen = set(map(_hashable, train.strings))
    if test:
        count = sum(_hashable(string) in seen for string in test.strings)
        return f"Test strings that are in the training set too: {count:,}." * (count > 0)
    count = len(train.strings) - len(seen)
    return f"Strings that repeat an earlier one: {count:,}." * (count > 0)


def _hashable(string: Symbols) -> str | tuple[str, ...]:
    return string if isinstance(string, str) else tuple(string)


def _origin(learner: ChosenLearner, train: LabelledStrings) -> dict[str, Any]:
    return {
        "shufflelab": version("shufflelab"),
        "learner": learner.name,
        "params": learner.params,
        "seed": learner.seed,
        "files": [file.path.name for file in train.files],
        "strings": len(train.strings),
        "positives": sum(train.positive),
    }

"""`shufflelab learn`."""

from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli import reading
from shufflelab.common.errors import InputError


def learn(
    file: Annotated[
        Path, typer.Argument(help="Labelled strings: CSV, TSV, an event log or Abbadingo.")
    ],
    negatives: Annotated[
        Path | None,
        typer.Option(help="The negative strings, if FILE has the positives: FASTA or one a line."),
    ] = None,
    learner: Annotated[
        str, typer.Option(metavar="NAME", help="A built-in learner or module:Class.")
    ] = "search",
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A learner's parameter; repeatable."),
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The class that holds the pattern.")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(help="Score on this file, and do not cross-validate.")
    ] = None,
    test_negatives: Annotated[
        Path | None, typer.Option(help="The negative test strings, if --test has the positives.")
    ] = None,
    folds: Annotated[int, typer.Option(min=0, help="For cross-validation; 0 skips it.")] = 5,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For folds and learner.")] = 0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the model here, as JSON.")
    ] = None,
    file_format: reading.Format = None,
    string_column: reading.StringColumn = None,
    label_column: reading.LabelColumn = None,
    case_column: reading.CaseColumn = None,
    event_column: reading.EventColumn = None,
    order_column: reading.OrderColumn = None,
    date_order: reading.DateOrder = None,
    token_separator: reading.TokenSeparator = None,
    upper_case: Annotated[
        bool, typer.Option("--upper-case", help="Read all symbols as upper case.")
    ] = False,
    encoding: reading.Encoding = "utf-8",
) -> None:
    """Learn a pattern from your own labelled strings, and say how well it does."""
    from shufflelab.data.formats.reading import read_sample
    from shufflelab.data.formats.records import Layout

    if folds == 1:
        raise InputError("--folds: give 2 or more, or 0 to skip cross-validation.")
    if test_negatives and not test:
        raise InputError("--test-negatives needs --test, with the positive test strings.")
    if output:
        _check_output(output, [file, negatives, test, test_negatives])
    layout = Layout(
        format=file_format,
        string_column=string_column,
        label_column=label_column,
        case_column=case_column,
        event_column=event_column,
        order_column=order_column,
        date_order=date_order,
        token_separator=token_separator,
        upper_case=upper_case,
        encoding=encoding,
    )
    train = read_sample(file, negatives, layout, positive)
    held_out = read_sample(test, test_negatives, layout, classes=train.classes) if test else None

    # Imported last, so that a bad file is refused before scikit-learn has loaded.
    from shufflelab.cli.fitting import ChosenLearner
    from shufflelab.cli.learn_report import learn_and_report

    chosen = ChosenLearner(learner, assignments or [], seed)
    if output and not chosen.learns_patterns:
        raise InputError(
            f"--output: {chosen.name} learns no pattern, so there is no model to save. "
            "Remove --output, or use a pattern learner such as search."
        )
    learn_and_report(chosen, train, held_out, layout, folds, output)


def _check_output(output: Path, inputs: list[Path | None]) -> None:
    if output.is_dir():
        raise InputError(f"--output: {output} is a folder. Name a file, such as model.json.")
    if output.exists() and any(path and output.samefile(path) for path in inputs):
        raise InputError(f"--output: {output} is an input. Name another file for the model.")

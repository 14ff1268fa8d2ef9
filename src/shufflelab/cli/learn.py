"""`shufflelab learn`."""

from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli import reading
from shufflelab.cli.arguments import Overwrite
from shufflelab.common.errors import InputError
from shufflelab.common.outputs import refuse_foreign


def learn(
    file: Annotated[
        Path,
        typer.Argument(help="Strings with their labels, such as a CSV file or an event log."),
    ],
    negatives: Annotated[
        Path | None,
        typer.Option(help="A file of the negative strings, if FILE has only the positive ones."),
    ] = None,
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="rules (the default), scorecard, search, another built-in learner, or your own "
            "as module:Class.",
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="A parameter of the learner; repeatable. Without --learner, that is search.",
        ),
    ] = None,
    positive: Annotated[
        str | None,
        typer.Option(metavar="LABEL", help="The positive class. All others become the negative."),
    ] = None,
    test: Annotated[
        Path | None, typer.Option(help="Score on this file, and do not cross-validate.")
    ] = None,
    test_negatives: Annotated[
        Path | None, typer.Option(help="The negative test strings, if --test has the positives.")
    ] = None,
    folds: Annotated[
        int, typer.Option(min=0, help="The number of folds of cross-validation; 0 skips it.")
    ] = 5,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="Seeds the folds and the learner.")
    ] = 0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the model here, as JSON.")
    ] = None,
    overwrite: Overwrite = False,
    file_format: reading.Format = None,
    string_column: reading.StringColumn = None,
    label_column: reading.LabelColumn = None,
    case_column: reading.CaseColumn = None,
    event_column: reading.EventColumn = None,
    order_column: reading.OrderColumns = None,
    date_order: reading.DateOrder = None,
    token_separator: reading.TokenSeparator = None,
    upper_case: Annotated[
        bool, typer.Option("--upper-case", help="Read all symbols as upper case.")
    ] = False,
    encoding: reading.Encoding = "utf-8",
    sheet: reading.Sheet = None,
    strip: reading.Strip = None,
    lists: reading.Lists = None,
) -> None:
    """Find patterns that explain the labels of your strings.

    It prints the model, and how well it predicts beside simple baselines.
    """
    from shufflelab.data.inputs.labels import listed
    from shufflelab.data.inputs.layout import Layout
    from shufflelab.data.reading import read_sample

    if folds == 1:
        raise InputError("--folds: give 2 or more, or 0 to skip cross-validation.")
    if test_negatives and not test:
        raise InputError("--test-negatives needs --test, with the positive test strings.")
    if output:
        _check_output(output, [file, negatives, test, test_negatives], overwrite)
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
        sheet=sheet,
        strip=strip,
        lists=lists,
    )
    train = read_sample(file, negatives, layout, positive)
    held_out = None
    if test:
        held_out = read_sample(test, test_negatives, train.layout, classes=train.classes)

    # Imported last, so that a bad file is refused before scikit-learn has loaded.
    from shufflelab.cli.chosen_learner import ChosenLearner
    from shufflelab.cli.evaluation import Evaluation, deal_folds
    from shufflelab.cli.learn_report import learn_and_report

    default = "search" if assignments else "rules"
    try:
        chosen = ChosenLearner(default if learner is None else learner, assignments or [], seed)
    except InputError as error:
        if learner is None and "has no parameter" in str(error):
            raise InputError(f"{error} Without --learner, --set applies to search.") from None
        raise
    if output and not chosen.learns_patterns:
        raise InputError(
            f"--output: {chosen.name} learns no pattern, so there is no model to save. "
            "Remove --output, or use a pattern learner such as rules."
        )
    if chosen.needs_positive_class and train.classes.positive is None:
        raise InputError(
            f"{file}: the labels are {listed(train.classes.names)}, and {chosen.name} learns one "
            "class against the rest. Name that class with --positive, or use --learner rules."
        )
    chosen.number_class_weights(train.classes)
    trial = Evaluation(train, held_out, [] if held_out else deal_folds(train, folds, seed))
    learn_and_report(chosen, trial, output)


def _check_output(output: Path, inputs: list[Path | None], overwrite: bool) -> None:
    from shufflelab.cli.saved_model import is_model_file

    if output.is_dir():
        raise InputError(f"--output: {output} is a folder. Name a file, such as model.json.")
    if output.exists() and any(path and output.samefile(path) for path in inputs):
        raise InputError(f"--output: {output} is an input. Name another file for the model.")
    refuse_foreign(output, is_model_file, overwrite)

"""`shufflelab learn`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from shufflelab.cli import reading
from shufflelab.cli.status_line import status_line
from shufflelab.common.errors import InputError
from shufflelab.common.outputs import refuse_unwritable


def learn(
    file: Annotated[
        Path,
        typer.Argument(
            help="Strings with their labels, such as a CSV file or an event log, or a folder "
            "with a file for each class."
        ),
    ],
    negatives: Annotated[
        Path | None,
        typer.Option(help="A file of the negative strings, if FILE has only the positive ones."),
    ] = None,
    learner: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="rules, scorecard, search, another built-in learner, or your own as module:Class.",
        ),
    ] = "rules",
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A parameter of the learner. Repeatable."),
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
        int | None,
        typer.Option(min=0, help="The folds of cross-validation; 0 skips it.  [default: 5]"),
    ] = None,
    group_column: reading.GroupColumn = None,
    time_column: reading.TimeColumn = None,
    split_copies: Annotated[
        bool,
        typer.Option("--split-copies", help="Let copies of a string fall into different folds."),
    ] = False,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="Seeds the folds and the learner.")
    ] = 0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the model here, as JSON.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(help="Write a web page here that shows the model, and how far to trust it."),
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite", help="Replace files that you have edited, or that learn did not write."
        ),
    ] = False,
    format: reading.Format = None,
    string_column: reading.StringColumn = None,
    step_columns: reading.StepColumns = None,
    label_column: reading.LabelColumn = None,
    keep_label: reading.KeepLabels = None,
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
    quotes: reading.Quotes = None,
    empty_lines: reading.EmptyLines = None,
    lifecycle: reading.Lifecycle = None,
) -> None:
    """Find patterns that explain the labels of your strings.

    It prints the model, and how well it predicts beside simple baselines.
    """
    from shufflelab.data.inputs.layout import Layout
    from shufflelab.data.reading import read_sample

    if folds == 1:
        raise InputError("--folds: give 2 or more, or 0 to skip cross-validation.")
    if test_negatives and not test:
        raise InputError("--test-negatives needs --test, with the positive test strings.")
    if test and time_column:
        raise InputError("--time-column and --test each say what to test on. Remove one.")
    if output and report and output.resolve() == report.resolve():
        raise InputError("--output and --report name one file. Give each its own.")
    for flag, path in {"--output": output, "--report": report}.items():
        if path:
            _check_output(flag, path, [file, negatives, test, test_negatives], overwrite)
    layout = Layout(
        format=format,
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
        group_column=group_column,
        time_column=time_column,
        step_columns=step_columns,
        quotes=quotes,
        empty_lines=empty_lines,
        lifecycle=lifecycle,
        keep_label=keep_label,
    )
    train = read_sample(file, negatives, layout, positive)
    held_out = None
    if test:
        held_out = read_sample(test, test_negatives, train.layout, classes=train.classes)

    # Imported last, so that a bad file is refused before scikit-learn has loaded.
    from shufflelab.cli.learn_report import learn_and_report, nothing_to_save
    from shufflelab.models.chosen_learner import ChosenLearner
    from shufflelab.models.evaluation import Evaluation

    chosen = ChosenLearner(learner, _parameters(assignments or []), seed, status_line)
    if output and not chosen.may_have_model:
        raise nothing_to_save(chosen)
    try:
        chosen.adapt_to(train.classes, is_positive_named=bool(positive is not None or negatives))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    trial = Evaluation.plan(train, held_out, folds, seed, split_copies)
    learn_and_report(chosen, trial, output, report, overwrite)


def _parameters(assignments: list[str]) -> dict[str, Any]:
    from shufflelab.pipeline.study_yaml import read_assignments

    given = read_assignments(assignments, "max_rules=32")
    # A study file writes null, but Python's spelling is the one in the learners' documentation.
    return {k.replace("-", "_"): None if v in ("None", "none") else v for k, v in given.items()}


def _check_output(flag: str, output: Path, inputs: list[Path | None], overwrite: bool) -> None:
    from shufflelab.models.model_file import model_checksums
    from shufflelab.models.replacing import refuse_edited, report_checksums

    example, read_checksums = "model.json", model_checksums
    if flag == "--report":
        example, read_checksums = "report.html", report_checksums
    if output.is_dir():
        raise InputError(f"{flag}: {output} is a folder. Name a file, such as {example}.")
    for path in filter(None, inputs):
        if output.exists() and output.samefile(path):
            raise InputError(f"{flag}: {output} is an input. Name another file.")
        if path.is_dir() and output.resolve().parent == path.resolve():
            raise InputError(f"{flag}: every file in {path} is read as a class. Write elsewhere.")
    refuse_edited(output, overwrite, read_checksums)
    refuse_unwritable(output)

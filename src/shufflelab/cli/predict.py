"""`shufflelab predict`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shufflelab.cli import reading
from shufflelab.common.messages import warn

if TYPE_CHECKING:
    from shufflelab.data.inputs.records import Records
    from shufflelab.models.model import Model


def predict(
    model: Annotated[Path, typer.Argument(help="A file from `shufflelab learn --output`.")],
    file: Annotated[Path, typer.Argument(help="The strings; they need no labels.")],
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add the probability of each class.")
    ] = False,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Add the reason for each label, and where it matched."),
    ] = False,
    allow_unknown: Annotated[
        bool,
        typer.Option(
            "--allow-unknown",
            help="Go on even if unknown symbols look like known ones in another case or spacing.",
        ),
    ] = False,
    format: reading.Format = None,
    string_column: reading.StringColumn = None,
    step_columns: reading.StepColumns = None,
    case_column: reading.CaseColumn = None,
    event_column: reading.EventColumn = None,
    order_column: reading.OrderColumns = None,
    date_order: reading.DateOrder = None,
    token_separator: reading.TokenSeparator = None,
    encoding: reading.Encoding = "utf-8",
    sheet: reading.Sheet = None,
    strip: reading.Strip = None,
    lists: reading.Lists = None,
    quotes: reading.Quotes = None,
    empty_lines: reading.EmptyLines = None,
) -> None:
    """Label strings with a saved model. Prints CSV with a `prediction` column.

    The columns and the token separator are by default those that the model was learned with.
    """
    from shufflelab.common.cells import csv_text
    from shufflelab.data.inputs.layout import Layout
    from shufflelab.models.model_file import load_model

    layout = Layout(
        format=format,
        string_column=string_column,
        case_column=case_column,
        event_column=event_column,
        order_column=order_column,
        date_order=date_order,
        token_separator=token_separator,
        encoding=encoding,
        sheet=sheet,
        strip=strip,
        lists=lists,
        step_columns=step_columns,
        quotes=quotes,
        empty_lines=empty_lines,
    )
    saved = load_model(model)
    records = saved.read(file, layout, allow_unknown)
    for message in records.warnings:
        warn(message)
    added = _added_columns(saved, records, probabilities, explain)
    header = [*_kept_apart([name for name, _ in records.columns], list(added)), *added]
    rows = zip(*(cells for _, cells in records.columns), *added.values(), strict=True)
    sys.stdout.buffer.write(csv_text([header, *rows]).encode(errors="replace"))
    sys.stdout.buffer.flush()


def _added_columns(
    model: "Model", records: "Records", probabilities: bool, explain: bool
) -> dict[str, list[str]]:
    from shufflelab.language.reasons import reasons
    from shufflelab.language.strings import encode

    names, strings = model.classes.names, encode(records.strings)
    columns = {"prediction": [names[code] for code in model.classify(strings).tolist()]}
    if probabilities:
        for name, shares in zip(names, model.probabilities(strings).T.tolist(), strict=True):
            columns[f"probability_{name}"] = [f"{share:.6g}" for share in shares]
    if explain:
        found = list(reasons(model.hypothesis, strings))
        numbers = list(map(str, range(1, strings.lengths.max() + 1)))
        columns["reason"] = [reason.text for reason in found]
        columns["positions"] = [" ".join([numbers[i] for i in r.positions]) for r in found]
    return columns


def _kept_apart(names: Sequence[str], added: Sequence[str]) -> list[str]:
    """The input's header. A column named like an added one is kept as `previous_NAME`."""
    header, taken = list(names), {name.lower() for name in added}
    for index, name in enumerate(names):
        while name.lower() in taken or (name != names[index] and name in header):
            name = f"previous_{name}"
        header[index] = name
    return header

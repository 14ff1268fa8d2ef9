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
    file_format: reading.Format = None,
    string_column: reading.StringColumn = None,
    case_column: reading.CaseColumn = None,
    event_column: reading.EventColumn = None,
    order_column: reading.OrderColumns = None,
    date_order: reading.DateOrder = None,
    token_separator: reading.TokenSeparator = None,
    encoding: reading.Encoding = "utf-8",
    sheet: reading.Sheet = None,
    strip: reading.Strip = None,
    lists: reading.Lists = None,
) -> None:
    """Label strings with a saved model. Prints CSV with a `prediction` column.

    The columns and the token separator are by default those that the model was learned with.
    """
    from shufflelab.common.cells import csv_text
    from shufflelab.data.inputs.layout import Layout
    from shufflelab.data.reading import read_strings
    from shufflelab.models.model_file import load_model

    saved = load_model(model)
    if not string_column and (case_column or event_column or order_column):
        case_column = case_column or saved.layout.case_column
        event_column = event_column or saved.layout.event_column
        order_column = order_column or list(saved.layout.order_column or ())
    if token_separator is None:
        token_separator = saved.layout.token_separator
    layout = Layout(
        format=file_format,
        string_column=string_column,
        case_column=case_column,
        event_column=event_column,
        order_column=order_column,
        date_order=date_order,
        token_separator=token_separator,
        upper_case=saved.layout.upper_case,
        encoding=encoding,
        sheet=sheet,
        strip=strip,
        lists=lists,
    )
    records = read_strings(file, layout, saved.classes.typed, saved.layout)
    _check_symbols(records, saved.hypothesis.symbols)
    added = _added_columns(saved, records, probabilities, explain)
    header = [*_kept_apart([name for name, _ in records.columns], list(added)), *added]
    rows = zip(*(cells for _, cells in records.columns), *added.values(), strict=True)
    sys.stdout.buffer.write(csv_text([header, *rows]).encode(errors="replace"))
    sys.stdout.buffer.flush()


def _check_symbols(records: "Records", needed: frozenset[str]) -> None:
    """Strings that were cut into symbols otherwise than in training would all get one label."""
    if isinstance(records.strings[0], str) and any(len(symbol) > 1 for symbol in needed):
        cause = "the model's symbols are words, but this would be read as characters."
        raise records.error(0, f"{cause} Set --token-separator, or name an event log's columns.")
    for message in records.warnings:
        warn(message)
    if needed and all(map(needed.isdisjoint, records.strings)):
        advice = "Check its letter case and separators."
        warn(f"No symbol of the pattern occurs in {records.path}. {advice}")


def _added_columns(
    model: "Model", records: "Records", probabilities: bool, explain: bool
) -> dict[str, list[str]]:
    from shufflelab.language.strings import encode

    names, strings = model.classes.names, encode(records.strings)
    columns = {"prediction": [names[code] for code in model.classify(strings).tolist()]}
    if probabilities:
        for name, shares in zip(names, model.probabilities(strings).T.tolist(), strict=True):
            columns[f"probability_{name}"] = [f"{share:.6g}" for share in shares]
    if explain:
        reasons = list(map(model.reason, records.strings))
        columns["reason"] = [reason.text for reason in reasons]
        columns["positions"] = [" ".join(str(i + 1) for i in r.positions) for r in reasons]
    return columns


def _kept_apart(names: Sequence[str], added: Sequence[str]) -> list[str]:
    """The input's header. A column named like an added one is kept as `previous_NAME`."""
    header, taken = list(names), {name.lower() for name in added}
    for index, name in enumerate(names):
        while name.lower() in taken or (name != names[index] and name in header):
            name = f"previous_{name}"
        header[index] = name
    return header

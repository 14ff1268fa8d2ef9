"""`shufflelab predict`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shufflelab.cli import reading
from shufflelab.cli.messages import warn

if TYPE_CHECKING:
    from shufflelab.language.hypotheses import Hypothesis


def predict(
    model: Annotated[Path, typer.Argument(help="A file from `shufflelab learn --output`.")],
    file: Annotated[Path, typer.Argument(help="The strings; they need no labels.")],
    file_format: reading.Format = None,
    string_column: reading.StringColumn = None,
    case_column: reading.CaseColumn = None,
    event_column: reading.EventColumn = None,
    order_column: reading.OrderColumn = None,
    date_order: reading.DateOrder = None,
    token_separator: reading.TokenSeparator = None,
    encoding: reading.Encoding = "utf-8",
) -> None:
    """Label strings with a saved model. Prints CSV with a `prediction` column.

    The columns and the token separator are by default those that the model was learned with.
    """
    from shufflelab.cli.saved_model import load_model
    from shufflelab.common.cells import csv_text
    from shufflelab.data.formats.reading import read_strings
    from shufflelab.data.formats.records import Layout
    from shufflelab.language.strings import encode

    saved = load_model(model)
    if not string_column and (case_column or event_column or order_column):
        case_column = case_column or saved.layout.case_column
        event_column = event_column or saved.layout.event_column
        order_column = order_column or saved.layout.order_column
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
    )
    records = read_strings(file, layout, saved.classes, saved.layout)
    needed = _symbols(saved.hypothesis)
    if isinstance(records.strings[0], str) and any(len(symbol) > 1 for symbol in needed):
        cause = "the model's symbols are words, but this would be read as characters."
        raise records.error(0, f"{cause} Set --token-separator, or name an event log's columns.")
    strings = encode(records.strings)
    if needed and needed.isdisjoint(strings.alphabet):
        warn(f"No symbol of the pattern occurs in {file}. Check its letter case and separators.")
    accepted = saved.hypothesis.accepts(strings).tolist()
    names = _beside_prediction([name for name, _ in records.columns])
    columns = [*(cells for _, cells in records.columns), [saved.classes[a] for a in accepted]]
    sys.stdout.buffer.write(csv_text([names, *zip(*columns, strict=True)]).encode(errors="replace"))
    sys.stdout.buffer.flush()


def _beside_prediction(names: Sequence[str]) -> list[str]:
    """The header. The predictions of earlier models are kept under other names."""
    header = list(names)
    for index, name in enumerate(names):
        while name.lower() == "prediction" or (name != names[index] and name in header):
            name = f"previous_{name}"
        header[index] = name
    return [*header, "prediction"]


def _symbols(hypothesis: "Hypothesis") -> set[str]:
    from shufflelab.language.hypotheses import IdealUnion, PatternPerLength

    match hypothesis:
        case IdealUnion(ideals):
            return set().union(*map(_symbols, ideals))
        case PatternPerLength(by_length):
            return set().union(*map(_symbols, by_length.values()))
    return set().union(*hypothesis.pattern)

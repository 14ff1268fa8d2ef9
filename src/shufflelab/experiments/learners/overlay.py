"""Values from elsewhere, such as the paper's appendix, to draw over a study's figures."""

import re
from math import isfinite
from pathlib import Path
from typing import Any

from shufflelab.common.errors import suggestion
from shufflelab.common.sheets import Sheet, SheetRow, parse_sheet, read_text, shorten
from shufflelab.evaluation.registry import LEARNERS

_MEASURES = ("test_error", "fit_seconds")
_COUNTS = ("n", "test_n", "train_size", "target_length", "alphabet_size")
_TEXT_AXES = ("corpus", "alphabet", "target_kind", "target")


def read_overlay(
    path: Path, encoding: str, learners: list[str], swept: list[str]
) -> list[dict[str, Any]]:
    """Rows with `learner`, one or more of the `swept` axes, and a measure or both."""
    names = list(dict.fromkeys([*(swept or ["n"]), *_MEASURES]))
    text = read_text(path, encoding, "figures.overlay_encoding")
    sheet = parse_sheet(text, path, ["learner", *names])
    columns = {name: index for name in names if (index := sheet.find(name)) is not None}
    for wanted in (names[: -len(_MEASURES)], _MEASURES):
        if not columns.keys() & set(wanted):
            sheet.column(wanted[0], f"An overlay needs {' or '.join(wanted)}.")
    known = {name.casefold(): name for name in (*LEARNERS, *learners)}
    learner_column = sheet.column("learner")
    rows = []
    for row in sheet.rows:
        learner = row.cells[learner_column].strip()
        if learner.casefold() not in known:
            hint = suggestion(learner, known.values())
            raise sheet.error(row, f"there is no learner {shorten(learner)}. {hint}")
        values = {name: _value(sheet, row, name, index) for name, index in columns.items()}
        rows.append({"learner": known[learner.casefold()]} | values)
    return rows


def _value(sheet: Sheet, row: SheetRow, name: str, index: int) -> float | str | None:
    cell = row.cells[index].strip()
    if not cell and name in _MEASURES:
        return None
    if name in _TEXT_AXES:
        return cell
    is_share = name == "train_size" and cell.startswith(("0.", "0,"))
    is_count = name in _COUNTS and not is_share
    if re.fullmatch(r"[1-9]\d{0,2}[.]\d{3}" if is_count else r"[1-9]\d{0,2},\d{3}", cell):
        raise sheet.error(row, f"{name} is {cell}: thousands or decimals? Write 1200 or 1.2.")
    try:
        # A comma groups the digits of a count, and is the decimal point of anything else.
        number = float(cell.removesuffix("%").replace(",", "" if is_count else "."))
    except ValueError:
        number = float("nan")
    number /= 100 if cell.endswith("%") else 1
    if not isfinite(number) or (is_count and not number.is_integer()):
        kind = "whole number" if is_count else "number"
        raise sheet.error(row, f"{name} is {shorten(cell)}, not a {kind}.")
    if name == "test_error" and not 0 <= number <= 1:
        raise sheet.error(row, f"test_error is {cell}; write a share such as 0.12, or 12%.")
    return number

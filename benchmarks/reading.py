"""Reading is linear: ten times the rows against one time, for each kind of file."""

import io
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.harness import Ratio, growth_seconds
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample

_LOG = {"case_column": "case", "event_column": "event"}


def _rows(count):
    letters = np.random.default_rng(0).choice(list("acgt"), (count, 12)).tolist()
    return [("".join(row), index % 2) for index, row in enumerate(letters)]


def _text(line, head="", tail=""):
    """`line` makes the text of a string, its label and its number."""
    return lambda rows: (
        head + "".join(line(*row, n) for n, row in enumerate(rows)) + tail
    ).encode()


def _trace(string, label, _):
    events = "".join(f'<event><string key="concept:name" value="{s}"/></event>' for s in string[:4])
    return f'<trace><int key="label" value="{label}"/>{events}</trace>\n'


def _merged_workbook(rows):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    sheet.append(["case", "event", "label"])
    for number, (string, label) in enumerate(rows, 1):
        sheet.append([number, string[0], label])
        sheet.append([None, string[1]])
    sheet.merged_cells = [f"A{2 * n}:A{2 * n + 1}" for n in range(1, len(rows) + 1)]
    book.save(content)
    return content.getvalue()


# For each kind: the smaller number of strings, how to write them, and how to read them.
_KINDS = {
    "CSV": (4000, _text(lambda s, y, _: f"{s},{y}\n", "string,label\n"), {}),
    "TSV without a header or quotes": (
        4000,
        _text(lambda s, y, _: f'{y}\t"{s}\n'),
        {"quotes": False},
    ),
    "a column for each step": (
        2000,
        _text(lambda s, y, _: f"{y},{','.join(s)}\n"),
        {"step_columns": "2:13", "label_column": "1"},
    ),
    "an event log": (
        1000,
        _text(lambda s, y, n: "".join(f"{n},{e},{y}\n" for e in s[:4]), "case,event,label\n"),
        _LOG,
    ),
    "FASTA with labels": (4000, _text(lambda s, y, _: f">{y}\n{s}\n"), {}),
    "XES": (1000, _text(_trace, "<log>", "</log>"), {}),
    "Parquet": (
        4000,
        lambda rows: pd.DataFrame(rows, columns=["string", "label"]).to_parquet(),
        {},
    ),
    "a workbook with merged cells": (300, _merged_workbook, _LOG),
}


def measure():
    with TemporaryDirectory() as folder:
        for kind, (count, content, options) in _KINDS.items():
            jobs = []
            for size in (10 * count, count):
                (path := Path(folder, str(size))).write_bytes(content(_rows(size)))
                jobs.append(partial(read_sample, path, None, Layout(**options)))
            times = growth_seconds(*jobs, rounds=5)
            yield Ratio(f"Reading {kind}: {10 * count:,} strings / {count:,}", *times, at_most=12)

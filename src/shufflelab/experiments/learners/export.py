"""A run's data, and a study's strings, as files for other tools."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from shufflelab.common.cells import csv_text
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import file_digest
from shufflelab.common.outputs import refuse_foreign
from shufflelab.common.receipts import OutputFolder, Receipt
from shufflelab.experiments.learners.run import splitter_of
from shufflelab.experiments.learners.settings import LearnerSettings
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.experiments.learners.splits.text import all_strings
from shufflelab.language.strings import String

_TOKEN_SEPARATORS = (" ", "|", "\x1f")


def split_files(split: Split, as_abbadingo: bool) -> dict[str, str]:
    """The text of each file, by name. Training labels are as the learner saw them."""
    parts = {"train": (split.train, split.train_labels), "test": (split.test, split.test_labels)}
    symbols = _symbols(split.train, split.test)
    files = {"target.txt": f"{split.columns['target']}\n"} if split.columns.get("target") else {}
    if as_abbadingo:
        codes = {symbol: str(code) for code, symbol in enumerate(symbols)}
        files["alphabet.csv"] = csv_text([("code", "symbol"), *enumerate(symbols)])
    if as_abbadingo and split.class_names:
        files["classes.csv"] = csv_text([("code", "class"), *enumerate(split.class_names)])
    names = split.names
    for part, (strings, labels) in parts.items():
        digits = labels.astype(int).tolist()
        if as_abbadingo:
            files[f"{part}.abbadingo"] = _abbadingo(strings, digits, codes)
        else:
            rows = zip(_as_cells(strings, symbols), [names[code] for code in digits], strict=True)
            files[f"{part}.csv"] = csv_text([("string", "label"), *rows])
    return files


def _symbols(train: Sequence[String], test: Sequence[String]) -> list[str]:
    return sorted(set(map(str, chain(*train, *test))))


def _abbadingo(strings: Sequence[String], labels: list[int], codes: dict[str, str]) -> str:
    lines = [
        " ".join([str(label), str(len(string)), *(codes[str(symbol)] for symbol in string)])
        for string, label in zip(strings, labels, strict=True)
    ]
    return "\n".join([f"{len(lines)} {len(codes)}", *lines, ""])


def _as_cells(strings: Sequence[String], symbols: list[str]) -> list[str]:
    used = set("".join(symbols))
    separator = next((s for s in _TOKEN_SEPARATORS if s not in used), _TOKEN_SEPARATORS[-1])
    return [x if isinstance(x, str) else separator.join(map(str, x)) for x in strings]


def write_export(folder: Path, run_id: str, files: dict[str, str], overwrite: bool) -> None:
    """Replace an earlier export. The same run in another format stays beside this one."""
    destination = OutputFolder(folder, overwrite=True)
    before = destination.receipt("export")

    # train.csv is a name that users choose too, so ours is known by its content.
    def is_ours(file: Path) -> bool:
        is_same = file.read_bytes() == files[file.name].encode()
        return is_same or before.outputs.get(file.name) == file_digest(file)

    for name in files:
        refuse_foreign(folder / name, overwrite, is_ours)
    kept = before.outputs if before.digest == run_id and destination.is_intact(before) else {}
    (destination.add if kept else destination.replace)("export", files)
    destination.sign("export", {*kept, *files}, Receipt(digest=run_id))


def string_files(settings: dict[str, Any], corpus: Any) -> list[str]:
    """The training and the test strings that a run with these settings draws from, one a line."""
    run = LearnerSettings.model_validate(settings).training
    if run.splitter == "text":
        return as_lines(*all_strings(run.point, corpus))
    # Each repeat draws new strings, so these are one repeat's.
    split = splitter_of(run.splitter).split(run.point, corpus)
    return as_lines(split.train, split.test)


def as_lines(train: Sequence[String], test: Sequence[String]) -> list[str]:
    """The text of each part, with tokens parted as in an export."""
    symbols = _symbols(train, test)
    if {"\n", "\r"} & set("".join(symbols)):
        raise InputError("A symbol has a line break, so the strings cannot have a line each.")
    return ["".join(f"{line}\n" for line in _as_cells(part, symbols)) for part in (train, test)]

"""A run's data as files for other tools."""

import csv
from collections.abc import Sequence
from pathlib import Path

from shufflelab.common.cells import csv_text, unguard
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.language.hypotheses import parse_hypothesis
from shufflelab.language.strings import String

_TOKEN_SEPARATORS = (" ", "|", "\x1f")


def split_files(split: Split, as_abbadingo: bool) -> dict[str, str]:
    """The text of each file, by name. Training labels are as the learner saw them."""
    parts = {"train": (split.train, split.train_labels), "test": (split.test, split.test_labels)}
    symbols = sorted({str(symbol) for x in (*split.train, *split.test) for symbol in x})
    files = {"target.txt": f"{split.columns['target']}\n"} if split.columns.get("target") else {}
    if as_abbadingo:
        codes = {symbol: str(code) for code, symbol in enumerate(symbols)}
        files["alphabet.csv"] = csv_text([("code", "symbol"), *enumerate(symbols)])
    for part, (strings, labels) in parts.items():
        digits = labels.astype(int).tolist()
        if as_abbadingo:
            files[f"{part}.abbadingo"] = _abbadingo(strings, digits, codes)
        else:
            rows = zip(_as_cells(strings, symbols), digits, strict=True)
            files[f"{part}.csv"] = csv_text([("string", "label"), *rows])
    return files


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


def is_exported(file: Path) -> bool:
    """Whether a file is from an export of the first release, which left no receipt.

    Such an export is known by a `target.txt` that gives the labels of the test set beside it.
    """
    folder = file.parent
    target = parse_hypothesis((folder / "target.txt").read_text(encoding="utf-8").strip())
    if (
        file.suffix == ".abbadingo"
        or file.name == "alphabet.csv"
        or not (folder / "test.csv").exists()
    ):
        return _rows(folder / "alphabet.csv")[:1] == [["code", "symbol"]]
    header, *rows = _rows(folder / "test.csv")
    labels = [str(int(unguard(string) in target)) for string, _ in rows]
    return header == ["string", "label"] and labels == [label for _, label in rows]


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))

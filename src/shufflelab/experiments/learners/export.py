"""A finished run's data, drawn again and written for other tools."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.cells import csv_text
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json
from shufflelab.experiments.learners.run import split_of
from shufflelab.experiments.learners.settings import LearnerSettings
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.language.strings import String
from shufflelab.pipeline.corpora import load_corpus

_TOKEN_SEPARATORS = (" ", "|", "\x1f")


def recover_split(results: Results, run_id: str, cache: Path) -> Split:
    if results.study["kind"] != "learners":
        raise InputError(f"A {results.study['kind']} study has no splits to export.")
    rows = results.runs[results.runs["run_id"] == run_id]
    if rows.empty:
        example = results.runs["run_id"].iloc[0]
        raise InputError(f"There is no run {run_id!r}. Take one from runs.csv, such as {example}.")
    run = _planned_run(results, run_id, cache)
    split = run and split_of(
        LearnerSettings.model_validate(run["settings"]), load_corpus(cache, run["corpus"])
    )
    target = rows.iloc[0].get("target")
    if not split or (pd.notna(target) and target != split.columns.get("target")):
        raise InputError(
            f"The cache {cache} does not hold the data of run {run_id}. "
            f"Run the study {results.name} again, or name its cache with --cache."
        )
    return split


def _planned_run(results: Results, run_id: str, cache: Path) -> dict[str, Any] | None:
    """The run's entry in any plan that read the same corpus, whatever became of the study file."""
    digests = {about["digest"] for about in results.provenance["corpora"].values()}
    for path in sorted(cache.glob("plans/*/batch-*.json")):
        content = path.read_bytes()
        for run in json.loads(content)["runs"] if run_id.encode() in content else ():
            about = cache / "corpora" / str(run["corpus"]) / "about.json"
            if run["run_id"] == run_id and (
                not run["corpus"] or (about.exists() and read_json(about)["digest"] in digests)
            ):
                return run
    return None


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

"""`reuse.json.xz`: a result folder's runs, with the conditions under which they can be reused.

It holds each run's row as the worker gave it. Predictions and models stay in their own files.
"""

import json
import lzma
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field

from shufflelab.analysis import kept_models
from shufflelab.common.records import Record, Row
from shufflelab.common.states import digest_now, is_in_state
from shufflelab.pipeline.requests import Loaded, Outcome, change_in_words

FILE = "reuse.json.xz"


class KeptCorpus(Record):
    recipe: str
    """A digest of all that it was built from, but for the content of its files."""
    files: list[tuple[str, str]]
    """The name and SHA-256 of each."""
    digest: str


class Conditions(Record):
    """What many runs have in common."""

    code: str
    corpus: str | None
    """Its name in `Kept.corpora`."""
    loaded: Loaded


class KeptRun(Record):
    key: str = Field(pattern=r"^[0-9a-f]*$")
    """As in the run store, where it names a file. Empty for a run that must be tried again."""
    conditions: int
    row: Row
    log: str = ""
    elsewhere: dict[str, str] = {}
    """For each cell that was taken out of the row, the file that holds it."""


class Kept(Record):
    """The content of the file."""

    libraries: dict[str, str] = {}
    timeout: float | None = None
    corpora: dict[str, KeptCorpus] = {}
    conditions: list[Conditions] = []
    runs: dict[str, KeptRun] = {}
    """By run id, in the order of `runs.csv`."""
    collecting: str = ""
    """A digest of the code that made `runs.csv` of these rows, with that of the metrics."""
    of_metrics: Loaded = Loaded()
    files: dict[str, str] = {}
    """The SHA-256 of the files that were written with it."""

    def packed(self) -> bytes:
        # The higher presets take ten times as long, and save a tenth.
        return lzma.compress(self.model_dump_json(exclude_defaults=True).encode(), preset=2)


class KeptRuns:
    """The runs of one result folder. Without the file, or with a damaged one, it has none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.kept = _read((folder / FILE).absolute(), digest_now(folder / FILE))
        self._changes: dict[int, list[str]] = {}

    def with_key(self, key: str, run_id: str) -> str | None:
        """The id of the run that has this key. A learner that was renamed has another."""
        own = self.kept.runs.get(run_id)
        return run_id if own and own.key == key else self._ids_by_key.get(key)

    def changes(self, run: KeptRun) -> list[str]:
        """What the run loaded or left in other files, and is no longer as it was."""
        if run.conditions not in self._changes:
            loaded = self.kept.conditions[run.conditions].loaded
            self._changes[run.conditions] = list(loaded.changes())
        lost = [change_in_words(name, self._folder / name) for name in self.lost_files(run)]
        return self._changes[run.conditions] + lost

    def lost_files(self, run: KeptRun) -> list[str]:
        """The files that held cells of the run, and are missing or edited."""
        return [name for name in run.elsewhere.values() if name in self.altered]

    @cached_property
    def altered(self) -> list[str]:
        files = self.kept.files.items()
        return [name for name, known in files if not is_in_state(self._folder / name, known)]

    def outcome(self, run_id: str) -> Outcome:
        run = self.kept.runs[run_id]
        row = run.row | {cell: self._cell(file, run_id) for cell, file in run.elsewhere.items()}
        return Outcome(row=row, log=run.log, loaded=self.kept.conditions[run.conditions].loaded)

    def _cell(self, file: str, run_id: str) -> str:
        if file == kept_models.FILE:
            return json.dumps(self._models[run_id], separators=(",", ":"))
        return self._predictions[run_id]

    @cached_property
    def _ids_by_key(self) -> dict[str, str]:
        return {run.key: run_id for run_id, run in self.kept.runs.items()}

    @cached_property
    def _models(self) -> dict[str, Any]:
        return json.loads(lzma.decompress((self._folder / kept_models.FILE).read_bytes()))

    @cached_property
    def _predictions(self) -> "_PackedPredictions":
        return _PackedPredictions(self._folder)


class _PackedPredictions:
    """Each run's part of `predictions.npz`, as the run gave it: without its resamples."""

    def __init__(self, folder: Path) -> None:
        # numpy is slow to load, and most studies keep no predictions.
        import numpy as np

        from shufflelab.analysis import predictions

        self._read = predictions.Predictions.from_arrays
        self._arrays = np.load(folder / predictions.FILE)
        self._parts: dict[str, list[str]] = {}
        for name in self._arrays:
            run_id, _, part = name.partition("/")
            self._parts.setdefault(run_id, []).append(part)

    def __getitem__(self, run_id: str) -> str:
        arrays = {part: self._arrays[f"{run_id}/{part}"] for part in self._parts[run_id]}
        return replace(self._read(arrays), resampled={}).packed()


@lru_cache(maxsize=2)
def _read(path: Path, _digest: str | None) -> Kept:
    with suppress(OSError, ValueError, EOFError, lzma.LZMAError):
        return Kept.model_validate_json(lzma.decompress(path.read_bytes()))
    return Kept()

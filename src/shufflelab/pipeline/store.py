"""The run store: one file for each finished run, shared by all studies."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from time import time

from shufflelab.common.files import write_text
from shufflelab.common.fingerprint import digest
from shufflelab.common.records import Record
from shufflelab.pipeline.corpora import about_corpus
from shufflelab.pipeline.requests import Batch, Outcome, PlannedRun


class _Stored(Record):
    outcome: Outcome
    timeout: float | None
    time: float


class RunStore:
    """The stored runs of a batch. Those stored before the time `not_before` count as absent."""

    def __init__(self, batch: Batch, not_before: float = 0) -> None:
        self._batch, self._not_before = batch, not_before
        self._corpus_digest = cache(self._read_corpus_digest)

    def load(self, run: PlannedRun) -> Outcome | None:
        path = self._path(run)
        try:
            checksum, _, content = path.read_text("utf-8").partition("\n")
            stored = _Stored.model_validate_json(content)
        except (OSError, ValueError):
            return None
        if checksum != _checksum(path, content):
            return None
        outcome, limit = stored.outcome, self._batch.timeout
        has_more_time = limit is None or limit > (stored.timeout or 0)
        is_final = outcome.row.get("status") == "ok" or not has_more_time
        is_current = stored.time >= self._not_before and outcome.loaded.is_current()
        return outcome if is_current and is_final else None

    def save(self, run: PlannedRun, outcome: Outcome) -> None:
        if outcome.is_final:
            # A node's clock may lag behind that of the machine which asked for a recomputation.
            now = max(time(), self._not_before)
            stored = _Stored(outcome=outcome, timeout=self._batch.timeout, time=now)
            path, content = self._path(run), stored.model_dump_json()
            write_text(path, f"{_checksum(path, content)}\n{content}")

    def _path(self, run: PlannedRun) -> Path:
        code = self._batch.code[run.code]
        corpus = run.corpus and self._corpus_digest(run.corpus)
        settings = {key: value for key, value in run.settings.items() if key != "corpus_name"}
        # Equal modules in two folders may load unequal ones that no import statement shows.
        key = digest([settings, code.digest, list(map(str, code.roots)), corpus])
        return self._batch.cache / "runs" / key[:2] / f"{key}.json"

    def _read_corpus_digest(self, corpus: str) -> str:
        return about_corpus(self._batch.corpora[corpus])["digest"]


def _checksum(path: Path, content: str) -> str:
    """It covers the file's name too, so that one run cannot stand in for another."""
    return sha256(f"{path.name}{content}".encode()).hexdigest()

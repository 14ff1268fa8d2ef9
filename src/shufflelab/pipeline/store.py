"""The run store: the runs in a study's result folder, and a file in the cache for each other."""

from collections.abc import Container, Mapping
from hashlib import sha256
from pathlib import Path
from time import time

from shufflelab.common.files import write_text
from shufflelab.common.fingerprint import digest
from shufflelab.common.records import Record, Row
from shufflelab.pipeline.kept_runs import KeptRuns
from shufflelab.pipeline.requests import Batch, Outcome, PlannedRun


class _Stored(Record):
    outcome: Outcome
    timeout: float | None
    time: float


class RunStore:
    """The stored runs of a batch. Those stored before the time `not_before` count as absent.

    `corpora` has the digest of each corpus by name. The result folder is asked first, so that a
    study keeps the times that it has reported.
    """

    def __init__(self, batch: Batch, corpora: Mapping[str, str], not_before: float = 0) -> None:
        self._batch, self._corpora, self._not_before = batch, corpora, not_before
        self.in_results = KeptRuns(batch.results)

    def key(self, run: PlannedRun) -> str:
        """A digest of all that is known of a run before it starts."""
        code = self._batch.code[run.code]
        corpus = run.corpus and self._corpora.get(run.corpus, "unknown")
        settings = {key: value for key, value in run.settings.items() if key != "corpus_name"}
        # Equal modules in two folders may load unequal ones that no import statement shows.
        return digest([settings, code.digest, list(map(str, code.roots)), [*code.reads], corpus])

    def load(self, run: PlannedRun) -> Outcome | None:
        run_id = self.id_in_results(run)
        return self.in_results.outcome(run_id) if run_id else self.cached(run)

    def id_in_results(self, run: PlannedRun) -> str | None:
        """The id under which the result folder holds the run, if it can be reused from there."""
        run_id = self.in_results.with_key(self.key(run), run.run_id)
        if run_id is None or self._not_before:
            return None
        kept = self.in_results.kept.runs[run_id]
        is_final = self._is_final(kept.row, self.in_results.kept.timeout)
        return run_id if is_final and not self.in_results.changes(kept) else None

    def cached(self, run: PlannedRun) -> Outcome | None:
        path = self._path(run)
        try:
            checksum, _, content = path.read_text("utf-8").partition("\n")
            stored = _Stored.model_validate_json(content)
        except (OSError, ValueError):
            return None
        if checksum != _checksum(path, content):
            return None
        outcome = stored.outcome
        is_current = stored.time >= self._not_before and outcome.loaded.is_current()
        return outcome if is_current and self._is_final(outcome.row, stored.timeout) else None

    def save(self, run: PlannedRun, outcome: Outcome) -> None:
        if outcome.is_final:
            # A node's clock may lag behind that of the machine which asked for a recomputation.
            now = max(time(), self._not_before)
            stored = _Stored(outcome=outcome, timeout=self._batch.timeout, time=now)
            _write(self._path(run), stored)

    def _is_final(self, row: Row, limit_then: float | None) -> bool:
        """A run that overran is tried again under a larger limit."""
        limit = self._batch.timeout
        has_more_time = limit is None or limit > (limit_then or 0)
        return row.get("status") == "ok" or not has_more_time

    def _path(self, run: PlannedRun) -> Path:
        return _file(self._batch.cache, self.key(run))


def cache_dropped_runs(results: Path, staying: Container[str], cache: Path) -> None:
    """Put the runs that leave a result folder into the cache. In a clone it has never had them."""
    folder = KeptRuns(results)
    for run_id, run in folder.kept.runs.items():
        if run_id in staying or not run.key or folder.lost_files(run):
            continue
        if not (path := _file(cache, run.key)).exists():
            outcome = folder.outcome(run_id)
            _write(path, _Stored(outcome=outcome, timeout=folder.kept.timeout, time=0))


def _file(cache: Path, key: str) -> Path:
    return cache / "runs" / key[:2] / f"{key}.json"


def _write(path: Path, stored: _Stored) -> None:
    content = stored.model_dump_json()
    write_text(path, f"{_checksum(path, content)}\n{content}")


def _checksum(path: Path, content: str) -> str:
    """It covers the file's name too, so that one run cannot stand in for another."""
    return sha256(f"{path.name}{content}".encode()).hexdigest()

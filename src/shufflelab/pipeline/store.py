"""The run store: one file for each finished run, shared by all studies."""

from functools import cache
from pathlib import Path
from typing import Any

from shufflelab.common.files import read_json, write_json
from shufflelab.common.fingerprint import digest


class RunStore:
    def __init__(self, cache_folder: Path) -> None:
        self.folder = cache_folder
        self._corpus_digest = cache(self._read_corpus_digest)

    def load(self, run: dict[str, Any], timeout: float | None) -> dict[str, Any] | None:
        """The run's stored outcome, unless it is a timeout under a smaller limit than this one."""
        try:
            stored = read_json(self._path(run))
        except (FileNotFoundError, ValueError):
            return None
        deserves_retry = timeout is None or timeout > (stored["timeout"] or 0)
        if stored["outcome"]["status"] == "timeout" and deserves_retry:
            return None
        return stored["outcome"]

    def save(self, run: dict[str, Any], timeout: float | None, outcome: dict[str, Any]) -> None:
        write_json(self._path(run), {"timeout": timeout, "outcome": outcome})

    def count_stored(self, batches: list[dict[str, Any]]) -> int:
        return sum(
            self.load(run, batch["timeout"]) is not None
            for batch in batches
            for run in batch["runs"]
        )

    def _path(self, run: dict[str, Any]) -> Path:
        corpus = run["corpus"] and self._corpus_digest(run["corpus"])
        key = digest([run["settings"], run["code"], corpus])
        return self.folder / "runs" / key[:2] / f"{key}.json"

    def _read_corpus_digest(self, corpus: str) -> str:
        return read_json(self.folder / "corpora" / corpus / "about.json")["digest"]

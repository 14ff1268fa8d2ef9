"""Progress from jobs to the terminal, through small files in the cache."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from shufflelab.common.files import write_json
from shufflelab.common.fingerprint import digest

FOLDER = ".progress"
_INTERVAL_SECONDS = 0.25


class ProgressFile:
    """A job's side. Jobs with the same label add up to one bar."""

    def __init__(self, label: str, cache: Path, job: Path) -> None:
        self._label, self._path = label, cache / FOLDER / f"{digest(str(job))}.json"
        self._written, self._state = 0.0, (0, 0)

    def __call__(self, done: int, total: int = 0) -> None:
        self._state = done, total
        if time.monotonic() - self._written > _INTERVAL_SECONDS:
            self.flush()

    def flush(self) -> None:
        self._written = time.monotonic()
        write_json(self._path, [self._label, *self._state])


def clear_progress(cache: Path) -> None:
    for path in (cache / FOLDER).glob("*.json"):
        path.unlink()


def read_progress(cache: Path) -> Iterator[tuple[str, int, int]]:
    """Each job's label, steps done and total, which is 0 where the job does not know it."""
    for path in (cache / FOLDER).glob("*.json"):
        with suppress(OSError, ValueError):
            yield json.loads(path.read_bytes())

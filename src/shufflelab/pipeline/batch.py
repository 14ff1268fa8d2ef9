"""A job: the runs of one batch that are not stored yet."""

import os
import platform
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from shufflelab.pipeline.store import RunStore
from shufflelab.pipeline.worker import Worker


def run_batch(
    cache_folder: Path, batch: dict[str, Any], threads: int, progress: Callable[[int], None]
) -> list[dict[str, Any]]:
    """A row for each run. Errors are not stored, so they are tried again."""
    os.environ["NUMBA_NUM_THREADS"] = str(threads)
    store, worker = RunStore(cache_folder), Worker(cache_folder, batch)
    rows, computed = [], 0
    try:
        for run in batch["runs"]:
            outcome = store.load(run, batch["timeout"])
            if outcome is None:
                outcome = worker.execute(run) | {"machine": machine(), "threads": threads}
                if outcome["status"] != "error":
                    store.save(run, batch["timeout"], outcome)
                computed += 1
                progress(computed)
            rows.append({key: run[key] for key in ("order", "run_id", "columns")} | outcome)
    finally:
        worker.stop()
    return rows


@cache
def machine() -> str:
    """The processor and system. Like nodes of a cluster get the same name."""
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    processor = model[1] if model else platform.processor()
    return " ".join(filter(None, [processor, f"({platform.system()} {platform.machine()})"]))

"""Refusing a study before any of its runs starts."""

from pathlib import Path
from typing import Any

from shufflelab.pipeline.corpora import load_corpus
from shufflelab.pipeline.worker import runner_of


def check_batches(batches: list[dict[str, Any]], cache: Path | None = None) -> None:
    """Check each run's settings and, given the cache with the built corpora, its corpus too."""
    runner = runner_of(batches[0])
    runs = [run for batch in batches for run in batch["runs"]]
    for run in sorted(runs, key=lambda run: (run["corpus"] or "", run["order"])):
        runner.check(
            runner.SETTINGS.model_validate(run["settings"]),
            cache and load_corpus(cache, run["corpus"]),
        )

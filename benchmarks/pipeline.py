"""Whole commands on 2 cores, each from an empty cache. `paper` needs NSF_SOURCE."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Ratio, seconds_once

_SWEEP = """
corpus: {kind: builtin}
grid:
  n: [16, 24, 32, 40, 48]
  train_size: [128, 256, 512, 1024]
  noise: [0, 0.01, 0.02, 0.05, 0.1]
learners: [greedy]
"""
_TABLE = "results/sweep/runs.csv"
_ONE_MORE = "{name: majority, up_to: {n: 16, train_size: 128}}"


def command_seconds(folder, *arguments):
    command = [sys.executable, "-m", "shufflelab", "run", "--cores", "2", *arguments]
    return seconds_once(
        lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
    )


def sweep_seconds(runs):
    with TemporaryDirectory() as folder:
        Path(folder, "sweep.yaml").write_text(f"{_SWEEP}repeats: {runs // 100}")
        return [command_seconds(folder, "sweep.yaml", *flags) for flags in ([], ["--dry-run"])]


def reuse_seconds(runs):
    """The time to add a few runs to these, if only the result folder has them, or the cache."""
    with TemporaryDirectory() as scratch:
        made, study = Path(scratch, "made"), f"{_SWEEP}repeats: {runs // 100}\n"
        made.mkdir()
        (made / "sweep.yaml").write_text(study)
        command_seconds(made, "sweep.yaml", "--", _TABLE)
        # With nothing to add, no job would start, and no stored run would be read.
        (made / "sweep.yaml").write_text(study.replace("[greedy]", f"[greedy, {_ONE_MORE}]"))
        times = []
        for absent in (".shufflelab", "results"):
            copy = shutil.copytree(made, Path(scratch, f"without-{absent}"))
            shutil.rmtree(copy / absent)
            # Otherwise finished batches would stand in for the cache's runs.
            shutil.rmtree(copy / ".shufflelab" / "studies", ignore_errors=True)
            times.append(command_seconds(copy, "sweep.yaml", "--", _TABLE))
        return times


def measure():
    sweep_seconds(100)  # Pays for compilation.
    (small, _), (large, dry_run) = sweep_seconds(1000), sweep_seconds(10_000)
    yield Ratio("A sweep of `greedy`: 10,000 runs / 1,000", large, small, at_most=12)
    yield Ratio("10,000 runs / a budget of 3 minutes", large, 180, at_most=1)
    yield Ratio("Their dry run, all cached / a budget of 10 s", dry_run, 10, at_most=1)
    from_results, from_cache = reuse_seconds(10_000)
    yield Ratio(
        "Reusing 10,000 runs: from the result folder / from the cache",
        from_results,
        from_cache,
        at_most=2,
    )
    if not (source := os.environ.get("NSF_SOURCE")):
        print("Set NSF_SOURCE to time the paper study too.", file=sys.stderr)
        return
    source = source if "://" in source else Path(source).resolve()
    with TemporaryDirectory() as folder:
        first, again = (command_seconds(folder, "paper", "--nsf-source", source) for _ in range(2))
    yield Ratio(
        "`paper`, from the archive to figures / a budget of 2 minutes", first, 120, at_most=1
    )
    yield Ratio("`paper` with nothing to do / a budget of 5 s", again, 5, at_most=1)

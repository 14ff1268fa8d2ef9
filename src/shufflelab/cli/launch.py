"""Starting Snakemake and watching it."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from shufflelab.cli import progress, startup
from shufflelab.common.bundle import BUNDLE, SNAKEFILE
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.files import write_json
from shufflelab.common.fingerprint import digest


def snakemake_command(config: dict[str, Any], cache: Path, profile: str) -> list[str]:
    # A file, because `--config` would read users' paths as YAML.
    config_file = cache / "settings" / f"{digest(config)}.json"
    write_json(config_file, config)
    return [
        *(sys.executable, "-P", "-m", startup.__name__, "--snakefile", SNAKEFILE),
        *("--configfile", str(config_file), "--profile", str(profile_folder(profile))),
        # Snakemake would take ./default or ./profiles/default for a profile.
        *("--workflow-profile", "none"),
    ]


def profile_folder(profile: str) -> Path:
    shipped = {path.name: path for path in (BUNDLE / "workflow" / "profiles").iterdir()}
    folder = shipped.get(profile, Path(profile).absolute())
    if not folder.is_dir():
        raise InputError(
            f"There is no profile or folder {profile!r}. {suggestion(profile, shipped)}"
        )
    if profile == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("The slurm profile needs: pip install snakemake-executor-plugin-slurm")
    return folder


@contextmanager
def exclusive(cache: Path, is_wanted: bool) -> Iterator[IO[str]]:
    """Wait until no other `shufflelab run` uses the cache. The system frees this lock on a kill."""
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        try:
            if is_wanted:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for another run that uses {cache}", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError as error:
            raise InputError(
                f"The file system of {cache} cannot lock files (flock: {error.strerror}), as on "
                "some Lustre and NFS mounts. Put the cache elsewhere with --cache or, if you start "
                "only one run at a time, end the command with: -- --nolock"
            ) from None
        yield lock


def refuse_snakemake_lock(cache: Path) -> None:
    """Plain Snakemake lists the files that it is working on; those of other workflows are free."""
    locks = Path(".snakemake", "locks").glob("*.lock")
    if any(Path(f).is_relative_to(cache) for lock in locks for f in lock.read_text().splitlines()):
        raise InputError(
            "Snakemake has locked the cache. If no other run is using it, clear the stale lock "
            "with: shufflelab run -- --unlock"
        )


def supervise(
    command: list[str], cache: Path, lock: IO[str], log: Path | None, counts: tuple[int, int]
) -> int:
    """Run Snakemake to its end, with progress bars unless it writes to the terminal itself.

    `counts` are the runs stored already and all runs.
    """
    shutil.rmtree(cache / progress.FOLDER, ignore_errors=True)
    with open(log or os.devnull, "w") as stream:  # noqa: PTH123
        output = stream if log else None
        # Snakemake shares the lock, in case it outlives this process. Its own would go stale.
        process = subprocess.Popen(
            [*command[:4], "--nolock", *command[4:]],
            stdout=output,
            stderr=output,
            pass_fds=[lock.fileno()],
        )
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return _watch(process, cache, *counts) if log else process.wait()
        except KeyboardInterrupt:
            _interrupt(process)
            raise
        finally:
            signal.signal(signal.SIGTERM, previous)


def _interrupt(process: subprocess.Popen[bytes]) -> None:
    import psutil

    # Ctrl-C in a terminal reaches all of these, but a signal sent to this process alone does not.
    with suppress(psutil.Error):
        snakemake = psutil.Process(process.pid)
        for member in [snakemake, *snakemake.children(recursive=True)]:
            with suppress(psutil.Error):
                member.send_signal(signal.SIGINT)
    process.wait()


def _watch(process: subprocess.Popen[bytes], cache: Path, stored: int, total: int) -> int:
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, disable=not console.is_terminal) as bars:
        tasks, tenths = {}, Counter[str]()
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.3)
            done, totals = Counter(runs=stored), Counter(runs=total)
            for label, steps, size in progress.read_progress(cache):
                done[label] += steps
                totals[label] += size
            for label, size in totals.items():
                if label not in tasks:
                    tasks[label] = bars.add_task(label, total=size or None)
                bars.update(tasks[label], completed=done[label])
                tenth = 10 * done[label] // size if size else 0
                if not console.is_terminal and tenth > tenths[label] and stored < total:
                    tenths[label] = tenth
                    print(f"{label}: {done[label]:,} of {size:,}", file=sys.stderr)
            if process.returncode is not None:
                return process.returncode

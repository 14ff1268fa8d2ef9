"""Starting Snakemake and watching it."""

import fcntl
import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from shufflelab.common.addresses import public_text, public_url
from shufflelab.common.bundle import BUNDLE, SNAKEFILE
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.files import write_json
from shufflelab.common.fingerprint import digest, forget_sources
from shufflelab.common.messages import ERROR, NOTE, WARNING, say
from shufflelab.common.places import hide_from_git
from shufflelab.workflow import preview, progress, starter
from shufflelab.workflow.graph import Workflow
from shufflelab.workflow.presenting import present
from shufflelab.workflow.settings import PRIVATE_SETTINGS, Settings
from shufflelab.workflow.standing import Standing

_FINISHED = re.compile(r"Nothing to be done|(\d+) of \1 steps")


@dataclass(frozen=True)
class Ending:
    """How Snakemake ended. It finishes even if some runs fail, since those are rows of results."""

    settings: Settings
    is_finished: bool = False
    has_failed: bool = False
    messages: list[str] = field(default_factory=list)
    """The notes, warnings and errors of the jobs, each with its prefix."""


def run_studies(
    config: dict[str, Any],
    arguments: Sequence[str] = (),
    profile: str = "default",
    *,
    tell: Callable[[str], object] = say,
    dry_run: bool = False,
    check: bool = False,
    verbose: bool = False,
) -> Ending:
    """Run Snakemake with these settings and arguments. `tell` is told what there is to do.

    `dry_run` and `check` change nothing. With `check`, it fails if the results are out of date.
    """
    config = {k: str(v) if isinstance(v, os.PathLike) else v for k, v in config.items() if v}
    forget_sources()
    settings, folder = Settings.from_config(config), _profile_folder(profile)
    workflow = Workflow(settings)
    if check:
        are_current = preview.tell_if_current(workflow, preview.standings(workflow), tell)
        return Ending(settings, has_failed=not are_current)
    # Any other argument may ask Snakemake for something that only it can do.
    is_plain = not verbose and (not arguments or (arguments[0], len(arguments)) == ("--cores", 2))
    with (
        nullcontext() if dry_run else exclusive(settings.cache, "--nolock" not in arguments) as lock
    ):
        if lock and "--unlock" in arguments:
            arguments = [*_snakemake_arguments(config, settings.cache, folder), *arguments]
            code = subprocess.call([sys.executable, "-P", "-m", "snakemake", *arguments])
            return Ending(settings, has_failed=bool(code))
        if lock:
            _refuse_snakemake_lock(settings.cache)
        studies = preview.standings(workflow)
        only_presents = is_plain and _have_their_runs(workflow, studies)
        if not only_presents:
            preview.tell_downloads(workflow, studies, tell, dry_run)
        preview.tell_counts(workflow, studies, tell)
        if lock is None:
            return Ending(settings)
        if only_presents:
            return _presented(workflow, studies)
        total = sum(standing.total for standing in studies.values())
        counts = total - sum(standing.remaining.total() for standing in studies.values()), total
        arguments = [*_snakemake_arguments(config, settings.cache, folder), *arguments]
        # Three jobs would each import what one process needs for a study's whole presentation.
        presents_here = is_plain and len(studies) == 1 and not settings.is_all
        if presents_here:
            arguments += [
                "--",
                *(str(standing.folder / "runs.csv") for standing in studies.values()),
            ]
        log = None if verbose else settings.cache / "snakemake.log"
        private = {
            key: config[key] for key, public in _public(config).items() if public != config[key]
        }
        code = _supervise(arguments, private, settings.cache, lock, log, counts)
        lines = log.read_text(errors="replace").splitlines() if log else []
        is_finished = any(map(_FINISHED.match, lines)) or (verbose and not code)
        faults = present(workflow, *studies) if presents_here and is_finished else []
    if not is_finished and not code:
        tell("\n".join(lines))  # The arguments asked Snakemake for something else than a run.
    messages = list(dict.fromkeys(line for line in lines if line.startswith(NOTE)))
    if code and log and not any(line.startswith(ERROR) for line in messages):
        failure = f"{ERROR}Snakemake failed; its whole log is {log}. Finished runs are kept."
        messages += [*lines[-12:], failure]
    messages += [ERROR + fault for fault in faults]
    return Ending(settings, is_finished, bool(code or faults), messages)


def _have_their_runs(workflow: Workflow, studies: dict[str, Standing]) -> bool:
    """Whether each result folder holds just the runs that its study asks for."""
    if workflow.settings.is_all or preview.takes_a_new_archive(workflow, list(studies)):
        return False
    return not any(standing.changes_to_runs() for standing in studies.values())


def _presented(workflow: Workflow, studies: dict[str, Standing]) -> Ending:
    """What is left needs no data, so a clone of the project can do it too."""
    faults = [fault for name in studies for fault in present(workflow, name)]
    records = filter(None, (standing.record for standing in studies.values()))
    messages = [WARNING + text for record in records for text in record.warnings]
    messages += [ERROR + fault for fault in faults]
    return Ending(workflow.settings, True, bool(faults), messages)


def _public(config: dict[str, Any]) -> dict[str, Any]:
    """The settings with no secret in a URL."""
    public = dict(config)
    if "nsf_source" in config:
        public["nsf_source"] = public_url(config["nsf_source"])
    if "set" in config:
        public["set"] = list(map(public_text, config["set"]))
    return public


def _snakemake_arguments(config: dict[str, Any], cache: Path, profile: Path) -> list[str]:
    # A file, because `--config` would read users' paths as YAML.
    config_file = cache / "settings" / f"{digest(_public(config))}.json"
    write_json(config_file, _public(config))
    return [
        *("--snakefile", SNAKEFILE, "--configfile", str(config_file), "--profile", str(profile)),
        # Snakemake would take ./default or ./profiles/default for a profile.
        *("--workflow-profile", "none"),
    ]


def _profile_folder(profile: str) -> Path:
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
    hide_from_git(cache)
    with (cache / ".lock").open("a") as lock:
        try:
            if is_wanted:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another run that uses {cache}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError as error:
            raise InputError(
                f"The file system of {cache} cannot lock files (flock: {error.strerror}), as on "
                "some Lustre and NFS mounts. Put the cache elsewhere with --cache or, if you start "
                "only one run at a time, end the command with: -- --nolock"
            ) from None
        yield lock


def _refuse_snakemake_lock(cache: Path) -> None:
    """Plain Snakemake lists the files that it is working on; those of other workflows are free."""
    locks = Path(".snakemake", "locks").glob("*.lock")
    if any(Path(f).is_relative_to(cache) for lock in locks for f in lock.read_text().splitlines()):
        raise InputError(
            "Snakemake has locked the cache. If no other run is using it, clear the stale lock "
            "with: shufflelab run -- --unlock"
        )


def _supervise(
    arguments: list[str],
    private: dict[str, Any],
    cache: Path,
    lock: IO[str],
    log: Path | None,
    counts: tuple[int, int],
) -> int:
    """Run Snakemake to its end, with progress bars unless it writes to the terminal itself.

    `private` are settings that no file may hold. `counts` are the runs stored already and all runs.
    """
    progress.clear_progress(cache)
    hide_from_git(Path(".snakemake"))
    environment = os.environ | {PRIVATE_SETTINGS: json.dumps(private)}
    theirs, ours = os.pipe()
    command = [sys.executable, "-P", "-m", starter.__name__, str(theirs), "--nolock", *arguments]
    with log.open("w") if log else nullcontext() as output:
        # Snakemake shares the lock until it has stopped. Its own would go stale after a kill.
        process = subprocess.Popen(
            command, stdout=output, stderr=output, env=environment, pass_fds=[lock.fileno(), theirs]
        )
    os.close(theirs)
    try:
        return _watch(process, cache, *counts) if log else process.wait()
    finally:
        os.close(ours)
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
                    say(f"{label}: {done[label]:,} of {size:,}")
            if process.returncode is not None:
                return process.returncode

"""What the Snakefile and its rules call."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import ByteSize, TypeAdapter, ValidationError
from snakemake.io import ancient

from shufflelab.common.errors import InputError
from shufflelab.common.files import write_json, write_text
from shufflelab.common.messages import plain_errors, warn
from shufflelab.common.places import hide_from_git
from shufflelab.common.receipts import OutputFolder
from shufflelab.common.words import counted
from shufflelab.pipeline.plan import safe_name
from shufflelab.workflow.graph import Workflow, provenance_in
from shufflelab.workflow.running_snakemake import RunningSnakemake
from shufflelab.workflow.settings import PRIVATE_SETTINGS, Settings, linked
from shufflelab.workflow.stamps import COMMANDS, Job, Stamp

Planner = Callable[..., Job]
"""The method of `Workflow` that gives a rule's job from its wildcards."""

# A Gram matrix takes up to 2 GiB, and tuning copies most of it.
_RESOURCES: dict[str, int | str] = {"mem_mb": 6000, "runtime": 60}


def this_python(wildcards: Any, input: Any) -> str:
    """The Python that planned the jobs. -P keeps a user's random.py from standing in for Python's.

    Snakemake does not track a parameter whose function takes `input`, so starting the same Python
    under another name reruns nothing.
    """
    return f"{shlex.quote(sys.executable)} -P"


class Jobs:
    """The jobs of one start of Snakemake, each planned once."""

    def __init__(self, snakemake: Any, config: Mapping[str, Any]) -> None:
        private = json.loads(os.environ.pop(PRIVATE_SETTINGS, "{}"))
        with plain_errors():
            self.settings = Settings.from_config({**config, **private})
        self.snakemake, self.plan = RunningSnakemake(snakemake), Workflow(self.settings)
        self._jobs: dict[Path, Job] = {}
        self._stamps: dict[Path, str] = {}
        self._scratch = TemporaryDirectory(prefix="shufflelab-preview-")

    @property
    def study_names(self) -> str:
        """A regular expression, so that the rules leave other folders in `results` alone."""
        return f"(?:{'|'.join(map(re.escape, self.plan.studies))})"

    def inputs(self, planner: Planner, wildcards: Any) -> dict[str, list[str]]:
        """The files that a job reads."""
        if self.snakemake.is_cluster_job:
            # A cluster job plans nothing, so the study file may change while it is queued.
            path = self.settings.cache / _stamp_name(planner, wildcards)
            inputs = Stamp.model_validate_json(path.read_bytes()).inputs
        else:
            inputs = self._job(planner, wildcards).inputs
        return {name: [str(linked(path)) for path in paths] for name, paths in inputs.items()}

    def stamp(self, planner: Planner) -> Callable[[Any], str]:
        """The input function of a job's stamp, which is newer than any outdated output."""

        def stamp(wildcards: Any) -> str:
            name = _stamp_name(planner, wildcards)
            if self.snakemake.is_cluster_job:
                return str(self.settings.cache / name)
            if not self._stamps:
                self._begin()
            if name not in self._stamps:
                with plain_errors():
                    self._stamps[name] = self._stamp(name, self._job(planner, wildcards), wildcards)
            return self._stamps[name]

        return stamp

    def _begin(self) -> None:
        """Snakemake has read every Snakefile, and asks for the first of our jobs."""
        self.snakemake.after_success(self._report_failures)
        if not self.snakemake.is_preview:
            hide_from_git(self.settings.cache)
            write_json(self.settings.cache / COMMANDS, self.snakemake.commands())

    def _job(self, planner: Planner, wildcards: Any) -> Job:
        if (key := _stamp_name(planner, wildcards)) not in self._jobs:
            with plain_errors():
                self._jobs[key] = planner(**dict(wildcards.items()))
        return self._jobs[key]

    def _stamp(self, name: Path, job: Job, wildcards: Any) -> str:
        path, overwrite = self.settings.cache / name, self.settings.overwrite
        recompute = job.rule == "runs" and self._is_recomputed(job, wildcards.learner)
        command = self.snakemake.command_of(job.rule)
        is_current = job.is_current and job.was_made_by(command) and not recompute
        # A dry run, --dag or --summary must tell the truth and change nothing.
        is_preview = self.snakemake.is_preview
        if is_current and (path.exists() if is_preview else job.has_stamp(path, overwrite)):
            return ancient(str(path))
        if is_preview:
            path = Path(self._scratch.name, name)
        stamp = job.stamp(command, self.settings.cache, overwrite, recompute)
        write_text(path, stamp.model_dump_json())
        return ancient(str(path)) if is_current else str(path)

    def _is_recomputed(self, job: Job, learner: str) -> bool:
        is_forced = self.snakemake.is_forced("runs", str(job.folder / f"{job.step}.json"))
        return is_forced or self.plan.is_recomputed(learner)

    def resources_by_learner(self) -> dict[str, Callable[..., Any]]:
        with plain_errors():
            asked = self.settings.resources
            given = {safe_name(learner): _in_megabytes(asked[learner]) for learner in asked}

        def resource(name: str) -> Callable[..., Any]:
            def value(wildcards: Any, attempt: int) -> int | str | None:
                found = (_RESOURCES | given.get(wildcards.learner, {})).get(name)
                # `--config` gives numbers as text.
                if not str(found).isdecimal():
                    return found
                return int(str(found)) * (attempt if name == "runtime" else 1)

            return value

        return {name: resource(name) for each in (_RESOURCES, *given.values()) for name in each}

    def _report_failures(self) -> None:
        """A job succeeds even if a run or a figure fails, so this sets the exit code at the end."""
        folders = [job.folder for job in self._jobs.values() if job.rule == "collect"]
        records = list(filter(None, map(provenance_in, folders)))
        for warning in (text for record in records for text in record.warnings):
            warn(warning)
        drawn = [job for job in self._jobs.values() if job.rule == "figures"]
        faults = [
            text for job in drawn for text in OutputFolder(job.folder).receipt(job.step).faults
        ]
        if errors := sum(record.errors for record in records):
            faults.append(
                f"{counted(errors, 'run')} ended in an error; see the message column "
                "of runs.csv, and runs.log beside it. The same command tries them again."
            )
        with plain_errors():
            if faults:
                raise InputError("\n".join(faults))


def _stamp_name(planner: Planner, wildcards: Any) -> Path:
    """Each has a folder to itself, as Snakemake lists a folder once and misses later files."""
    return Path("stamps", planner.__name__, *wildcards, "stamp.json")


def _in_megabytes(resources: dict[str, int | str]) -> dict[str, int | str]:
    """Snakemake lets a rule give a size in only one way, and ours gives it in megabytes."""
    spelt = dict(resources)
    for name in spelt.keys() & {"mem", "disk", "mem_mib", "disk_mib"}:
        kind, _, unit = name.partition("_")
        try:
            size = TypeAdapter(ByteSize).validate_python(f"{spelt.pop(name)}{unit}")
        except ValidationError:
            size = ByteSize(0)
        if size < 10**6:
            raise InputError(f"resources: write {name} with its unit, as in {kind}: 16GB.")
        spelt[f"{kind}_mb"] = -(-size // 10**6)
    return spelt

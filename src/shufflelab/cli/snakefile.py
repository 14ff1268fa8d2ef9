"""What the Snakefile and its rules call."""

import re
import shlex
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from snakemake.io import ancient

from shufflelab.cli.messages import plain_errors, warn
from shufflelab.common.errors import FAILED_RUNS, InputError
from shufflelab.common.fingerprint import digest
from shufflelab.pipeline.plan import safe_name
from shufflelab.pipeline.result_folder import ResultFolder
from shufflelab.pipeline.settings import Settings, is_literal
from shufflelab.pipeline.stamps import Job
from shufflelab.pipeline.workflow import Workflow

# A Gram matrix takes up to 2 GiB, and tuning copies most of it.
_RESOURCES: dict[str, int | str] = {"mem_mb": 6000, "runtime": 60}


class Jobs:
    """Input functions for the rules. Each takes the name of a method of `Workflow`."""

    def __init__(self, snakemake: Any, config: Mapping[str, Any]) -> None:
        with plain_errors():
            self.settings = Settings.from_config(config)
        self._snakemake, self._workflow = snakemake, Workflow(self.settings)
        # A workflow that uses ours as a module may rename the rule.
        self._runs_rule = snakemake.modifier.modify_rulename("runs")
        self._jobs: dict[str, Job] = {}
        self._stamps: dict[str, str] = {}
        self._scratch = TemporaryDirectory(prefix="shufflelab-preview-")

    @property
    def study_names(self) -> str:
        """A regular expression, so that the rules leave other folders in `results` alone."""
        return f"(?:{'|'.join(map(re.escape, self._workflow.studies))})"

    def default_targets(self) -> Callable[[Any], list[str]]:
        names = self.settings.study_names() + ["all"] * self.settings.is_all
        return lambda _: [str(self.settings.output / name / "report.html") for name in names]

    @staticmethod
    def program(wildcards: Any, input: Any) -> str:
        """The command that runs a job, in the Python that planned it.

        Snakemake does not track a parameter whose function takes `input`, so starting the same
        Python under another name reruns nothing.
        """
        # -P keeps a user's random.py from standing in for Python's.
        return f"{shlex.quote(sys.executable)} -P -m shufflelab.cli.jobs"

    def inputs(self, rule: str) -> Callable[[Any], list[str]]:
        """The files that the rule's job reads."""

        def inputs(wildcards: Any) -> list[str]:
            # A cluster job needs only its stamp, so the study file may change while it is queued.
            if self._snakemake.remote_exec:
                return []
            # A data file whose name Snakemake cannot take is still watched, through the stamp.
            return list(filter(is_literal, map(str, self._job(rule, wildcards).inputs)))

        return inputs

    def stamp(self, rule: str) -> Callable[[Any], str]:
        """The job's stamp, which is newer than its outputs if they are out of date."""

        def stamp(wildcards: Any) -> str:
            name = "/".join([rule, *wildcards]) + ".json"
            if self._snakemake.remote_exec:
                return str(self.settings.cache / "stamps" / name)
            if name not in self._stamps:
                with plain_errors():
                    self._stamps[name] = self._stamp(name, self._job(rule, wildcards), wildcards)
            return self._stamps[name]

        return stamp

    def _job(self, rule: str, wildcards: Any) -> Job:
        if (key := digest([rule, *wildcards])) not in self._jobs:
            with plain_errors():
                self._jobs[key] = getattr(self._workflow, rule)(**dict(wildcards.items()))
        return self._jobs[key]

    def _stamp(self, name: str, job: Job, wildcards: Any) -> str:
        path, overwrite = self.settings.cache / "stamps" / name, self.settings.overwrite
        recompute = job.rule == "runs" and self._is_recomputed(job, wildcards.learner)
        is_current = job.is_current and not recompute
        # A dry run, --dag or --summary must tell the truth and change nothing.
        is_preview = self._snakemake.executor_plugin is None or self._snakemake.dryrun
        if is_current and (path.exists() if is_preview else job.has_stamp(path, overwrite)):
            return ancient(str(path))
        if is_preview:
            path = Path(self._scratch.name, name)
        job.write_stamp(path, self.settings.cache, overwrite, recompute)
        return ancient(str(path)) if is_current else str(path)

    def _is_recomputed(self, job: Job, learner: str) -> bool:
        asked = self._snakemake.dag_settings
        forced = {*asked.forcerun, *(asked.targets if asked.forcetargets else ())}
        names = {self._runs_rule, str(job.folder / f"{job.step}.json")}
        return asked.forceall or bool(names & forced) or self._workflow.is_recomputed(learner)

    def resources_by_learner(self) -> dict[str, Callable[..., Any]]:
        given = {safe_name(learner): each for learner, each in self.settings.resources.items()}

        def resource(name: str) -> Callable[..., Any]:
            def value(wildcards: Any, attempt: int) -> int | str | None:
                found = (_RESOURCES | given.get(wildcards.learner, {})).get(name)
                # `--config` gives numbers as text.
                if not str(found).isdecimal():
                    return found
                return int(str(found)) * (attempt if name == "runtime" else 1)

            return value

        return {name: resource(name) for each in (_RESOURCES, *given.values()) for name in each}

    def report_failed_runs(self) -> None:
        """A failed run is a row and its job succeeds, so this sets the exit code at the end."""
        folders = [job.folder for job in self._jobs.values() if job.rule == "collect"]
        records = [ResultFolder(folder).provenance() for folder in folders]
        for warning in (text for record in records for text in record.get("warnings", ())):
            warn(warning)
        with plain_errors():
            if errors := sum(record.get("errors", 0) for record in records):
                raise InputError(
                    f"{errors:,} run{'s' * (errors > 1)} {FAILED_RUNS}; see the message column "
                    "of runs.csv, and runs.log beside it. The same command tries them again."
                )

"""What we must know of the Snakemake that runs us. All its undocumented parts are used here.

Snakemake has no public way to these, so pyproject.toml admits only the release that was tested.
"""

from collections.abc import Callable
from typing import Any


class RunningSnakemake:
    """Wraps the object that a Snakefile knows as `workflow`."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        # A workflow that uses ours as a module may rename the rules.
        self._name_of_rule = workflow.modifier.modify_rulename

    @property
    def is_cluster_job(self) -> bool:
        return self._workflow.remote_exec

    @property
    def is_preview(self) -> bool:
        """Whether it runs no job, as under --dry-run, --dag or --summary."""
        return self._workflow.executor_plugin is None or self._workflow.dryrun

    def command_of(self, rule: str) -> str:
        return self._workflow.get_rule(self._name_of_rule(rule)).shellcmd

    def commands(self) -> dict[str, str | None]:
        return {rule.name: rule.shellcmd for rule in self._workflow.rules}

    def is_forced(self, rule: str, output: str) -> bool:
        """Whether --forceall, --forcerun or --force asks for the job that makes this file."""
        asked = self._workflow.dag_settings
        forced = {*asked.forcerun, *(asked.targets if asked.forcetargets else ())}
        return asked.forceall or not forced.isdisjoint([self._name_of_rule(rule), output])

    def after_success(self, action: Callable[[], None]) -> None:
        """Add to what the main Snakefile does on success. Call it once all Snakefiles are read.

        `onsuccess` would not do: Snakemake ignores that of a module, and keeps only the last.
        """
        theirs = self._workflow._onsuccess

        def both(log: object) -> None:
            action()
            theirs(log)

        self._workflow._onsuccess = both

    def stop_polling(self) -> None:
        """Lift the default limit of 100 jobs a second, which our jobs never reach.

        Under a limit, every job that ends makes the scheduler look at all waiting jobs once more
        each second, for good. In a long workflow that takes half a core.
        """
        limit = self._workflow.scheduling_settings.max_jobs_per_timespan
        if limit and (limit.max_jobs, limit.timespan) == (100, 1):
            self._workflow.scheduler.job_rate_limiter = None

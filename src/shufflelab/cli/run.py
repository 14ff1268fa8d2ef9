"""`shufflelab run`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shufflelab.cli.messages import ERROR, WARNING
from shufflelab.cli.progress import PUBLISHED
from shufflelab.common.errors import InputError

if TYPE_CHECKING:
    from shufflelab.pipeline.workplan import Workplan


def run(
    context: typer.Context,
    studies: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STUDY]...", help="Shipped names, YAML files or `all`."),
    ] = None,
    nsf_source: Annotated[
        str | None, typer.Option(help="A URL or folder with the NSF archive; by default UCI.")
    ] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="By default, all.")] = None,
    output: Annotated[Path | None, typer.Option(help="By default, results.")] = None,
    cache: Annotated[Path | None, typer.Option(help="By default, .shufflelab.")] = None,
    profile: Annotated[str, typer.Option(help="default, slurm or a profile's folder.")] = "default",
    threads: Annotated[int | None, typer.Option(min=1, help="For each run; by default 1.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Count the cached and remaining runs.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace another study's results of this name.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show Snakemake's own output.")
    ] = False,
) -> None:
    """Run studies, by default `quickstart`. Arguments after -- go to Snakemake."""
    from shufflelab.cli import launch
    from shufflelab.pipeline.settings import Settings
    from shufflelab.pipeline.workplan import Workplan

    given: dict[str, Any] = {
        "study": studies,
        "nsf_source": nsf_source,
        "output": output and str(output),
        "cache": cache and str(cache),
        "threads": threads,
        "overwrite": overwrite,
    }
    config = {key: value for key, value in given.items() if value}
    settings, extra = Settings.from_config(config), context.obj
    launch.profile_folder(profile)
    plan = Workplan(settings)
    _check_settings(plan)
    if dry_run:
        _count_runs(plan)
        return
    with launch.exclusive(settings.cache) as lock:
        command = launch.snakemake_command(config, settings.cache, profile)
        command += [*(["--cores", str(cores)] if cores else []), *extra]
        if "--unlock" in extra:
            raise typer.Exit(subprocess.call(command))
        launch.refuse_snakemake_lock(settings.cache)
        counts = _count_runs(plan)
        published = settings.cache / PUBLISHED
        published.unlink(missing_ok=True)
        log = None if verbose else settings.cache / "snakemake.log"
        try:
            code = launch.supervise(command, settings.cache, lock, log, counts)
        except KeyboardInterrupt:
            print(
                "Interrupted. Finished runs are kept; the same command carries on.", file=sys.stderr
            )
            raise typer.Exit(130) from None
        chatter = log.read_text(errors="replace") if log else ""
        if published.exists():
            _summarise(plan)
        elif not code:
            print(chatter, end="")  # The arguments asked Snakemake for something else than a run.
    ours = [line for line in chatter.splitlines() if line.startswith((ERROR, WARNING))]
    for line in dict.fromkeys(ours):
        print(line, file=sys.stderr)
    if code and log and not any(line.startswith(ERROR) for line in ours):
        print(*chatter.splitlines()[-12:], sep="\n", file=sys.stderr)
        raise InputError(f"Snakemake failed; its whole log is {log}. Finished runs are kept.")
    raise typer.Exit(1 if code else 0)


def _check_settings(plan: "Workplan") -> None:
    from shufflelab.pipeline.checks import check_batches

    for study, path in zip(plan.studies, plan.settings.studies, strict=True):
        if not (plan.settings.cache / "plans" / study.plan_id / "checked").exists():
            try:
                check_batches(study.batches)
            except InputError as error:
                raise InputError(f"{path}: {error}") from None


def _count_runs(plan: "Workplan") -> tuple[int, int]:
    from shufflelab.pipeline.store import RunStore

    store, all_stored = RunStore(plan.settings.cache), 0
    for study in plan.studies:
        stored, total = store.count_stored(study.batches), study.run_count
        print(
            f"{study.name}: {total} runs, {stored} cached, {total - stored} remaining", flush=True
        )
        all_stored += stored
    return all_stored, sum(study.run_count for study in plan.studies)


def _summarise(plan: "Workplan") -> None:
    from shufflelab.cli.summary import print_claims, print_summary

    output = Path(os.path.relpath(plan.settings.output))
    if output.parts[:1] == ("..",):
        output = plan.settings.output
    for study in plan.studies:
        is_shipped = study.request["study_file"].startswith("shipped:")
        print_summary(output / study.name, is_shipped, brief=plan.settings.is_all)
    if plan.settings.is_all:
        print_claims(output / "all")

"""`shufflelab run`."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from shufflelab.cli.arguments import Cores, DataSource, NsfSource
from shufflelab.common.errors import ERROR, NOTE, InputError

_FINISHED = re.compile(r"Nothing to be done|(\d+) of \1 steps")


def run(
    context: typer.Context,
    studies: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDY]...",
            help="YAML files, shipped studies such as paper, or all. By default quickstart.",
        ),
    ] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="Change a key of the study, as in repeats=3. Repeatable.",
        ),
    ] = None,
    recompute: Annotated[
        list[str] | None,
        typer.Option(metavar="[LEARNER]", help="Compute finished runs again: all, or a learner's."),
    ] = None,
    nsf_source: NsfSource = None,
    data_source: DataSource = None,
    cores: Cores = None,
    output: Annotated[
        Path | None, typer.Option(help="Each study gets a folder in this one.  [default: results]")
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(help="Keeps downloads and finished runs.  [default: .shufflelab]")
    ] = None,
    profile: Annotated[
        str, typer.Option(help="Where jobs run: default, slurm, or a Snakemake profile's folder.")
    ] = "default",
    threads: Annotated[
        int | None, typer.Option(min=1, help="The threads that each run may use.  [default: 1]")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Only count the cached and remaining runs.")
    ] = False,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite",
            help="Replace another study's results, and files that shufflelab did not write.",
        ),
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show Snakemake's own output.")
    ] = False,
) -> None:
    """Run studies, and write their figures, tables and reports.

    Only what is missing or out of date is computed. Arguments after -- go to Snakemake.
    """
    if recompute and recompute[-1] and not studies and _is_study(recompute[-1]):
        studies, recompute = recompute[-1:], [*recompute[:-1], ""]
    config = {
        "study": studies,
        "set": overrides,
        "recompute": recompute and ("" in recompute or recompute),
        "nsf_source": nsf_source,
        "data_source": data_source and str(data_source),
        "output": output and str(output),
        "cache": cache and str(cache),
        "threads": threads,
        "overwrite": overwrite,
    }
    extra = [*(["--cores", str(cores)] if cores else []), *(context.obj or [])]
    raise typer.Exit(run_workflow(config, extra, profile, dry_run=dry_run, verbose=verbose))


def _is_study(name: str) -> bool:
    """`run --recompute paper` names a study, and not a learner."""
    from shufflelab.pipeline.settings import Settings

    try:
        return bool(Settings.from_config({"study": name}))
    except InputError:
        return False


def run_workflow(
    given: dict[str, Any],
    extra: list[str],
    profile: str = "default",
    *,
    dry_run: bool = False,
    verbose: bool = False,
    summary: bool = True,
) -> int:
    """Run Snakemake with the settings that are not empty, and return the exit code."""
    from shufflelab.cli import launch, preview
    from shufflelab.pipeline.settings import Settings
    from shufflelab.pipeline.workflow import Workflow

    config = {key: value for key, value in given.items() if value}
    settings = Settings.from_config(config)
    launch.profile_folder(profile)
    if dry_run:
        preview.preview(Workflow(settings))
        return 0
    with launch.exclusive(settings.cache, "--nolock" not in extra) as lock:
        command = [*launch.snakemake_command(config, settings.cache, profile), *extra]
        if "--unlock" in extra:
            return subprocess.call(command)
        launch.refuse_snakemake_lock(settings.cache)
        counts = preview.preview(Workflow(settings))
        log = None if verbose else settings.cache / "snakemake.log"
        try:
            code = launch.supervise(command, settings.cache, lock, log, counts)
        except KeyboardInterrupt:
            said = "Interrupted. Finished runs are kept; the same command carries on."
            print(said, file=sys.stderr)
            return 130
        lines = log.read_text(errors="replace").splitlines() if log else []
        if any(map(_FINISHED.match, lines)) or (verbose and not code):
            if summary:
                from shufflelab.cli.summary import print_summaries

                print_summaries(settings)
        elif not code:
            print(*lines, sep="\n")  # The arguments asked Snakemake for something else than a run.
    ours = [line for line in lines if line.startswith(NOTE)]
    for line in dict.fromkeys(ours):
        print(line, file=sys.stderr)
    if code and log and not any(line.startswith(ERROR) for line in ours):
        print(*lines[-12:], sep="\n", file=sys.stderr)
        raise InputError(f"Snakemake failed; its whole log is {log}. Finished runs are kept.")
    return 1 if code else 0

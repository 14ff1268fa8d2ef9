"""`shufflelab run`."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.arguments import Cores, DataSource, NsfSource
from shufflelab.common.errors import InputError
from shufflelab.common.messages import say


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
        bool, typer.Option("--dry-run", "-n", help="Only count the runs that are due, and say why.")
    ] = False,
    check: Annotated[
        bool,
        typer.Option("--check", help="Change nothing; exit with 1 if the results are out of date."),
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
        "data_source": data_source,
        "output": output,
        "cache": cache,
        "threads": threads,
        "overwrite": overwrite,
    }
    extra = [*(["--cores", str(cores)] if cores else []), *(context.obj or [])]
    # Each copy of BLAS starts a thread for every core, and they spin. Snakemake sets a job's own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from shufflelab.workflow.launch import run_studies

    with stoppable():
        tell = partial(print, flush=True)
        ending = run_studies(
            config, extra, profile, tell=tell, dry_run=dry_run, check=check, verbose=verbose
        )
    if ending.is_finished:
        from shufflelab.cli.summary import print_summaries

        print_summaries(ending.settings)
    for line in ending.messages:
        say(line)
    raise typer.Exit(int(ending.has_failed))


def _is_study(name: str) -> bool:
    """`run --recompute paper` names a study, and not a learner."""
    from shufflelab.workflow.settings import Settings

    try:
        return bool(Settings.from_config({"study": name}))
    except InputError:
        return False


@contextmanager
def stoppable() -> Iterator[None]:
    """End with a few words after Ctrl-C or `kill`."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted. Finished runs are kept; the same command carries on.")
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, previous)

"""What the rules run: `python -m shufflelab.jobs JOB --stamp STAMP`, and a flag for each file.

A job is a function whose parameters are those flags. It imports only what it needs, because imports
are most of a small job's time.
"""

import inspect
import os
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, get_args, get_origin

from shufflelab.common.errors import InputError
from shufflelab.common.messages import note, plain_errors
from shufflelab.common.receipts import OutputFolder
from shufflelab.pipeline import requests
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.workflow.progress import ProgressFile
from shufflelab.workflow.settings import unlinked
from shufflelab.workflow.stamps import Made, Stamp
from shufflelab.workflow.starter import collect_garbage_seldom

if TYPE_CHECKING:
    from shufflelab.analysis.results import Results
    from shufflelab.reporting.contents import Reporter


def download(stamp: Stamp, output: Path) -> Made:
    from shufflelab.data.archive import fetch_members, fetch_part
    from shufflelab.data.download import as_origin, fetch_file

    request = requests.FetchRequest.model_validate(stamp.request)
    source = os.environ[request.variable] if request.variable else request.source
    origin = as_origin(source) if source else None
    bar = ProgressFile("downloads (MB)", stamp.cache, output)

    def progress(done: int, total: int) -> None:
        bar(done // 10**6, total // 10**6)

    if origin and request.sha256 and request.members:
        fetch_members(origin, request.members, request.sha256, output, progress)
    elif origin and request.sha256:
        fetch_file(origin, request.sha256, output, progress)
    else:
        note(f"{output.name} came from {fetch_part(origin, output.name, output, progress)}")
    bar.flush()
    return Made({output: None})


def abstracts(stamp: Stamp, archive: Path, year: int, output: Path) -> Made:
    from shufflelab.data.nsf import year_json

    return Made({output: year_json(archive, year)})


def corpus(
    stamp: Stamp, abstracts: list[Path], files: list[Path], content: Path, about: Path
) -> Made:
    from shufflelab.pipeline.corpora import build_corpus

    request = requests.CorpusRequest.model_validate(stamp.request)
    built = build_corpus(request, abstracts, list(map(unlinked, files)))
    return Made(dict(zip((content, about), built, strict=True)))


def strings(stamp: Stamp, corpora: list[Path], train: Path, test: Path) -> Made:
    from shufflelab.experiments.learners.export import string_files
    from shufflelab.pipeline.corpora import load_corpus

    texts = string_files(stamp.request, load_corpus(corpora[0] if corpora else None))
    return Made(dict(zip((train, test), texts, strict=True)))


def check(stamp: Stamp, corpora: list[Path], output: Path) -> Made:
    from shufflelab.pipeline.computing import check_study

    check_study(requests.CheckRequest.model_validate(stamp.request), _by_name(corpora))
    return Made({output: ""})


def runs(stamp: Stamp, corpora: list[Path], threads: int, output: Path) -> Made:
    from shufflelab.pipeline.computing import compute

    batch = requests.Batch.model_validate(stamp.request | {"corpora": _by_name(corpora)})
    progress = ProgressFile("runs", stamp.cache, output)
    finished = compute(batch, threads, stamp.time if stamp.recompute else 0, progress)
    progress.flush()
    outcomes = [outcome for *_, outcome in finished.runs]
    print(*dict.fromkeys(outcome.log for outcome in outcomes), sep="", end="")
    loaded = requests.Loaded.joined(outcome.loaded for outcome in outcomes)
    is_final = all(outcome.is_final for outcome in outcomes)
    return Made({output: finished.model_dump_json()}, loaded, is_final)


def collect(
    stamp: Stamp, batches: list[Path], corpora: list[Path], runs: Path, provenance: Path
) -> Made:
    from shufflelab.pipeline.collect import collect

    request = requests.CollectRequest.model_validate(stamp.request)
    files, loaded = collect(request, batches, _by_name(corpora), OutputFolder(runs.parent))
    if copies := [name for name in files if name.startswith("code/")]:
        note(
            f"{runs.parent} holds a copy of these modules of yours, so look through them before "
            f"you send it on: {', '.join(copies)}"
        )
    return Made.within(runs.parent, files, loaded=loaded)


def figure(stamp: Stamp, runs: Path, provenance: Path, output: Path) -> Made:
    from shufflelab.reporting.figures.files import render_figures

    files = render_figures(*_read(runs, provenance), only=output.stem)
    return Made.within(output.parents[1], files)


def figures(stamp: Stamp, runs: Path, provenance: Path, output: Path) -> Made:
    from shufflelab.workflow import presenting

    return presenting.figures(_read(runs, provenance)[0], stamp)


def table(stamp: Stamp, runs: Path, provenance: Path, output: Path) -> Made:
    from shufflelab.reporting.tables.files import render_tables

    files = Made.within(output.parents[1], render_tables(*_read(runs, provenance))).files
    if output not in files:
        names = ", ".join(path.stem for path in files if path.suffix == ".tex")
        raise InputError(f"There is no table {output.stem!r}. Choose from: {names}.")
    return Made({path: files[path] for path in files if path.with_suffix(".tex") == output})


def tables(stamp: Stamp, runs: Path, provenance: Path, output: Path, summary: Path) -> Made:
    from shufflelab.workflow import presenting

    return presenting.tables(_read(runs, provenance)[0], stamp)


def report(
    stamp: Stamp, runs: Path, provenance: Path, figures: Path, tables: Path, output: Path
) -> Made:
    from shufflelab.workflow import presenting

    return presenting.report(_read(runs, provenance)[0], stamp)


def index(stamp: Stamp, reports: list[Path], page: Path, claims: Path) -> Made:
    from shufflelab.experiments.claims import index_files

    return Made.within(page.parent, index_files((report.parent for report in reports), page.parent))


def _read(runs: Path, provenance: Path) -> "tuple[Results, Reporter]":
    from shufflelab.pipeline.opening import open_files

    results = open_files(runs, provenance)
    return results, EXPERIMENTS[results.study.kind].reporter()


def _by_name(corpora: list[Path]) -> dict[str, Path]:
    return {content.parent.name: content for content in corpora}


_IN_THE_CACHE = (download, abstracts, corpus, check, runs)
_IN_THE_RESULTS = (strings, collect, figure, figures, table, tables, report, index)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m shufflelab.jobs")
    commands = parser.add_subparsers(required=True)
    for job in (*_IN_THE_CACHE, *_IN_THE_RESULTS):
        command = commands.add_parser(job.__name__)
        command.set_defaults(job=job)
        for name, parameter in inspect.signature(job).parameters.items():
            kind = Path if name == "stamp" else parameter.annotation
            if get_origin(kind) is list:
                command.add_argument(f"--{name}", type=get_args(kind)[0], nargs="*", required=True)
            else:
                command.add_argument(f"--{name}", type=kind, required=True)
    return parser


def main(job: Callable[..., Made], stamp: Path, **files: object) -> None:
    """Run a job, write its outputs, and leave a receipt that says what they were made from."""
    told = Stamp.model_validate_json(stamp.read_bytes())
    receipt, made = told.receipt(), job(told, **files)
    if told.receipt() != receipt:
        raise InputError("A data file changed while the study was running. Run it again.")
    # Everything in the cache is ours, whatever has become of its receipts.
    told.deliver(made, receipt, owns_folder=job in _IN_THE_CACHE)


if __name__ == "__main__":
    collect_garbage_seldom()
    with plain_errors():
        main(**vars(_parser().parse_args()))

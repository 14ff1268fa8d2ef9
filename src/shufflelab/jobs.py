"""What the rules run: `python -m shufflelab.jobs JOB --stamp STAMP`, and a flag for each file.

A job is a function whose parameters are those flags. It imports only what it needs, because imports
are most of a small job's time.
"""

import inspect
from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, get_args, get_origin

from shufflelab.common.errors import InputError
from shufflelab.common.messages import note, plain_errors
from shufflelab.common.outputs import Files
from shufflelab.common.receipts import OutputFolder
from shufflelab.pipeline import requests
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.workflow.progress import ProgressFile
from shufflelab.workflow.settings import unlinked
from shufflelab.workflow.stamps import Stamp
from shufflelab.workflow.starter import collect_garbage_seldom

if TYPE_CHECKING:
    from shufflelab.analysis.results import Results
    from shufflelab.reporting.contents import Reporter


@dataclass(frozen=True)
class Made:
    files: Mapping[Path, str | bytes | None]
    """The content of each output; None for one that the job has put in place itself."""
    loaded: requests.Loaded = field(default_factory=requests.Loaded)
    is_final: bool = True
    """False if the next start should run the job again."""


def download(stamp: Stamp, output: Path) -> Made:
    from shufflelab.data.archive import fetch_members, fetch_part
    from shufflelab.data.download import as_origin, fetch_file

    request = requests.FetchRequest.model_validate(stamp.request)
    origin = as_origin(request.source) if request.source else None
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
    declared = {runs: files.pop("runs.csv"), provenance: files.pop("provenance.json")}
    return Made(_in(runs.parent, files) | declared, loaded)


def figure(stamp: Stamp, runs: Path, provenance: Path, output: Path) -> Made:
    from shufflelab.reporting.figures.files import render_figures

    return Made(_in(output.parents[1], render_figures(*_read(runs, provenance), only=output.stem)))


def figures(stamp: Stamp, runs: Path, provenance: Path, output: Path) -> Made:
    from shufflelab.reporting.figures.files import render_figures

    return Made(_in(output.parents[1], render_figures(*_read(runs, provenance))))


def table(stamp: Stamp, runs: Path, provenance: Path, output: Path) -> Made:
    from shufflelab.reporting.tables.files import render_tables

    files = _in(output.parents[1], render_tables(*_read(runs, provenance)))
    if output not in files:
        names = ", ".join(path.stem for path in files if path.suffix == ".tex")
        raise InputError(f"There is no table {output.stem!r}. Choose from: {names}.")
    return Made({path: files[path] for path in files if path.with_suffix(".tex") == output})


def tables(stamp: Stamp, runs: Path, provenance: Path, output: Path, summary: Path) -> Made:
    from shufflelab.reporting.tables.files import render_tables

    files = render_tables(*_read(runs, provenance))
    return Made({summary: files.pop("summary.csv")} | _in(output.parents[1], files))


def report(
    stamp: Stamp, runs: Path, provenance: Path, figures: Path, tables: Path, output: Path
) -> Made:
    from shufflelab.reporting.pages.study import render_report

    has_index = requests.ReportRequest.model_validate(stamp.request).has_index
    return Made({output: render_report(*_read(runs, provenance), figures, tables, has_index)})


def index(stamp: Stamp, reports: list[Path], page: Path, claims: Path) -> Made:
    from shufflelab.experiments.claims import index_files

    files = index_files((report.parent for report in reports), page.parent)
    declared = {page: files.pop("report.html"), claims: files.pop("claims.csv")}
    return Made(_in(page.parent, files) | declared)


def _read(runs: Path, provenance: Path) -> "tuple[Results, Reporter]":
    from shufflelab.pipeline.opening import open_files

    results = open_files(runs, provenance)
    return results, EXPERIMENTS[results.study.kind].reporter()


def _in(folder: Path, files: Files) -> dict[Path, str | bytes]:
    return {folder / name: content for name, content in files.items()}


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
    folder = OutputFolder(told.folder, told.overwrite or job in _IN_THE_CACHE)
    outputs = {path.relative_to(told.folder).as_posix(): made.files[path] for path in made.files}
    if contents := {name: content for name, content in outputs.items() if content is not None}:
        folder.replace(told.step, contents)
    changes = {
        "digest": receipt.digest if made.is_final else "",
        "inputs": receipt.inputs
        | {folder.relative(p): d for p, (_, d) in made.loaded.files.items()},
        "sources": {folder.relative(p): d for p, (_, d) in made.loaded.modules.items()},
        "packages": made.loaded.packages,
        "our_modules": made.loaded.our_modules,
    }
    folder.sign(told.step, outputs, receipt.model_copy(update=changes))


if __name__ == "__main__":
    collect_garbage_seldom()
    with plain_errors():
        main(**vars(_parser().parse_args()))

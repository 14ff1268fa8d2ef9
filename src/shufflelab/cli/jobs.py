"""What the rules run: `python -m shufflelab.cli.jobs RULE STAMP`.

Each job imports only what it needs, because imports are most of a small job's time.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from shufflelab.cli.messages import plain_errors
from shufflelab.cli.progress import ProgressFile
from shufflelab.cli.startup import spare_the_collector
from shufflelab.common.errors import NOTE, InputError
from shufflelab.common.outputs import Files
from shufflelab.pipeline import requests
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.result_folder import ResultFolder
from shufflelab.pipeline.stamps import Stamp

if TYPE_CHECKING:
    from shufflelab.analysis.results import Results
    from shufflelab.reporting.contents import Reporter


@dataclass(frozen=True)
class Made:
    files: Files = field(default_factory=dict)
    fetched: str | None = None
    """A file that the job has put in its folder itself."""
    sources: dict[str, tuple[str, str]] = field(default_factory=dict)
    packages: dict[str, str] = field(default_factory=dict)
    is_final: bool = True
    """False if the next start should run the job again."""


def download(stamp: Stamp) -> Made:
    from shufflelab.data.archive import fetch_part
    from shufflelab.data.download import fetch_file

    request = requests.FetchRequest.model_validate(stamp.request)
    source = request.source if "://" in (request.source or "://") else Path(str(request.source))
    path = stamp.folder / (stamp.step if request.sha256 else f"{stamp.step}.zip")
    bar = ProgressFile("downloads (MB)", stamp.cache, path)

    def progress(done: int, total: int) -> None:
        bar(done // 10**6, total // 10**6)

    if source and request.sha256:
        fetch_file(source, request.sha256, path, progress)
    else:
        print(f"{NOTE}{path.name} came from {fetch_part(source, path.name, path, progress)}")
    bar.flush()
    return Made(fetched=path.name)


def abstracts(stamp: Stamp) -> Made:
    from shufflelab.data.nsf import read_year

    texts, about = read_year(stamp.inputs[0], int(stamp.step))
    print(about)
    return Made({f"{stamp.step}.json": json.dumps({"about": about, "abstracts": texts})})


def corpus(stamp: Stamp) -> Made:
    from shufflelab.pipeline.corpora import build_corpus

    return Made(build_corpus(requests.CorpusRequest.model_validate(stamp.request)))


def check(stamp: Stamp) -> Made:
    from shufflelab.pipeline.computing import check_study

    check_study(requests.CheckRequest.model_validate(stamp.request), with_corpora=True)
    return Made({"checked": ""})


def runs(stamp: Stamp, threads: str) -> Made:
    from shufflelab.pipeline.computing import compute

    batch, name = requests.Batch.model_validate(stamp.request), f"{stamp.step}.json"
    progress = ProgressFile("runs", stamp.cache, stamp.folder / name)
    finished = compute(batch, int(threads), stamp.time * stamp.recompute, progress)
    progress.flush()
    outcomes = [outcome for *_, outcome in finished.runs]
    print(*dict.fromkeys(outcome.log for outcome in outcomes), sep="", end="")
    return Made(
        {name: finished.model_dump_json()},
        sources={path: each for outcome in outcomes for path, each in outcome.sources.items()},
        packages={name: v for outcome in outcomes for name, v in outcome.packages.items()},
        is_final=all(outcome.is_final for outcome in outcomes),
    )


def collect(stamp: Stamp) -> Made:
    from shufflelab.pipeline.collect import collect

    request = requests.CollectRequest.model_validate(stamp.request)
    files, sources = collect(request, ResultFolder(stamp.folder))
    return Made(files, sources=sources)


def figures(stamp: Stamp) -> Made:
    from shufflelab.reporting.figures import render_figures

    return Made(render_figures(*_results(stamp), only=stamp.step.partition("=")[2] or None))


def tables(stamp: Stamp) -> Made:
    from shufflelab.reporting.tables import render_tables

    files = render_tables(*_results(stamp))
    if only := stamp.step.partition("=")[2]:
        names = [Path(name).stem for name in files if name.endswith(".tex")]
        if only not in names:
            raise InputError(f"There is no table {only!r}. Choose from: {', '.join(names)}.")
        files = {name: files[name] for name in files if name.startswith(f"tables/{only}.")}
    return Made(files)


def report(stamp: Stamp) -> Made:
    from shufflelab.reporting.pages import render_report

    request = requests.ReportRequest.model_validate(stamp.request)
    return Made(render_report(*_results(stamp), stamp.folder, request.has_index))


def index(stamp: Stamp) -> Made:
    from shufflelab.experiments.claims import index_files

    return Made(index_files((report.parent for report in stamp.inputs), stamp.folder))


def _results(stamp: Stamp) -> "tuple[Results, Reporter]":
    from shufflelab.analysis.results import Results

    results = Results.read(stamp.folder)
    return results, EXPERIMENTS[results.study["kind"]].reporter()


_JOBS: dict[str, Callable[..., Made]] = {
    job.__name__: job
    for job in (download, abstracts, corpus, check, runs, collect, figures, tables, report, index)
}
_IN_THE_CACHE = ("download", "abstracts", "corpus", "check", "runs")


def main(rule: str, stamp_file: str, *more: str) -> None:
    stamp = Stamp.model_validate_json(Path(stamp_file).read_bytes())
    receipt, made = stamp.receipt(), _JOBS[rule](stamp, *more)
    if stamp.receipt() != receipt:
        raise InputError("A data file changed while the study was running. Run it again.")
    # Everything in the cache is ours, whatever has become of its receipts.
    folder = ResultFolder(stamp.folder, stamp.overwrite or rule in _IN_THE_CACHE)
    if not made.fetched:
        folder.replace(stamp.step, made.files)
    sources = {folder.relative(Path(path)): known for path, (_, known) in made.sources.items()}
    digest = receipt.digest if made.is_final else ""
    changes = {"sources": sources, "packages": made.packages, "digest": digest}
    names = [made.fetched] if made.fetched else made.files
    folder.sign(stamp.step, names, receipt.model_copy(update=changes))


if __name__ == "__main__":
    spare_the_collector()
    with plain_errors():
        main(*sys.argv[1:])

"""What the rules call: `python -m shufflelab.cli.jobs JOB ARGUMENTS`, in the cache folder.

Each job imports only what it needs, because imports are most of a small job's time.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from shufflelab.cli.messages import plain_errors, warn
from shufflelab.cli.progress import PUBLISHED, ProgressFile
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json, write_json
from shufflelab.common.outputs import write_files
from shufflelab.pipeline.experiments import EXPERIMENTS


def archive(origin: str, output: str) -> None:
    from shufflelab.data.archive import fetch

    destination = Path(output)
    progress = ProgressFile(f"{destination.name} (MB)", destination)
    print(f"Fetching {origin}", file=sys.stderr)
    fetch(
        Path(origin) if Path(origin).is_absolute() else origin,
        destination,
        lambda done, total: progress(done // 10**6, total // 10**6),
    )
    progress.flush()


def abstracts(archive: str, output: str) -> None:
    from shufflelab.data.nsf import read_year

    texts, about = read_year(Path(archive), int(Path(output).stem))
    print(about)
    write_json(Path(output), {"about": about, "abstracts": texts})


def corpus(recipe: str) -> None:
    from shufflelab.pipeline.corpora import build_corpus

    build_corpus(Path(recipe))


def check(plan: str) -> None:
    from shufflelab.pipeline.checks import check_batches

    check_batches([read_json(path) for path in Path(plan).glob("batch-*.json")], Path.cwd())


def runs(batch: str, threads: str, output: str) -> None:
    from shufflelab.pipeline.batch import run_batch

    progress = ProgressFile("runs", Path(output))
    write_json(Path(output), run_batch(Path.cwd(), read_json(Path(batch)), int(threads), progress))
    progress.flush()


def collect(folder: str) -> None:
    from shufflelab.pipeline.collect import collect

    collect(Path.cwd(), Path(folder))


def figures(folder: str) -> None:
    from shufflelab.analysis.results import Results
    from shufflelab.reporting.figures import render_figures

    results = Results.read(Path(folder))
    write_files(
        Path(folder), render_figures(results, EXPERIMENTS[results.study["kind"]].reporter())
    )


def tables(folder: str) -> None:
    from shufflelab.analysis.results import Results
    from shufflelab.reporting.tables import render_tables

    results = Results.read(Path(folder))
    write_files(Path(folder), render_tables(results, EXPERIMENTS[results.study["kind"]].reporter()))


def report(folder: str) -> None:
    from shufflelab.analysis.results import Results
    from shufflelab.reporting.pages import render_report

    write_files(Path(folder), render_report(Results.read(Path(folder)), Path(folder)))


def publish(orders_file: str) -> None:
    from shufflelab.pipeline.publish import forget_errors, publish

    orders, cache = read_json(Path(orders_file)), Path.cwd()
    folders, errors = [], 0
    for built in (cache / "results" / result for result in orders["results"]):
        provenance = read_json(built / "provenance.json")
        folders.append(Path(orders["output"], provenance["name"]))
        publish(cache, built, folders[-1])
        errors += forget_errors(cache, built)
        print(f"Results: {folders[-1]}")
        for warning in provenance["warnings"]:
            warn(warning)
    if orders["is_all"]:
        from shufflelab.analysis.results import Results
        from shufflelab.experiments.claims import claims_frame
        from shufflelab.reporting.pages import render_index

        index = Path(orders["output"], "all")
        write_files(index, render_index(folders, claims_frame(map(Results.read, folders)), index))
    Path(PUBLISHED).touch()
    if errors:
        raise InputError(
            f"{errors:,} run{'s' * (errors > 1)} ended in an error; see the message column of "
            "runs.csv. The same command tries them again."
        )


_STEPS = (archive, abstracts, corpus, check, runs, collect, figures, tables, report, publish)
JOBS: dict[str, Callable[..., None]] = {job.__name__: job for job in _STEPS}

if __name__ == "__main__":
    with plain_errors():
        JOBS[sys.argv[1]](*sys.argv[2:])

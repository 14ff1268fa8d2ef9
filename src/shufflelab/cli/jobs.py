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
    from shufflelab.running.corpora import build_corpus

    build_corpus(Path(recipe))


def check(plan: str) -> None:
    from shufflelab.running.checks import check_batches

    check_batches([read_json(path) for path in Path(plan).glob("batch-*.json")], Path.cwd())


def runs(batch: str, threads: str, output: str) -> None:
    from shufflelab.running.batch import run_batch

    progress = ProgressFile("runs", Path(output))
    write_json(Path(output), run_batch(Path.cwd(), read_json(Path(batch)), int(threads), progress))
    progress.flush()


def collect(folder: str) -> None:
    from shufflelab.running.collect import collect

    collect(Path.cwd(), Path(folder))


def figures(folder: str) -> None:
    from shufflelab.reporting.figures import write_figures
    from shufflelab.studies.results import Results

    write_figures(Results.read(Path(folder)), Path(folder))


def tables(folder: str) -> None:
    from shufflelab.reporting.tables import write_tables
    from shufflelab.studies.results import Results

    write_tables(Results.read(Path(folder)), Path(folder))


def report(folder: str) -> None:
    from shufflelab.reporting.pages import write_report
    from shufflelab.studies.results import Results

    write_report(Results.read(Path(folder)), Path(folder))


def publish(orders_file: str) -> None:
    from shufflelab.running.publish import forget_errors, publish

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
        from shufflelab.reporting.pages import write_index

        write_index(folders, Path(orders["output"], "all"))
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

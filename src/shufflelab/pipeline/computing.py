"""The jobs `check` and `runs`: refusing runs that cannot work, and computing a batch."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

from shufflelab.common.errors import InputError
from shufflelab.pipeline.corpora import about_corpus, load_corpus
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.requests import Batch, CheckRequest, FinishedBatch, Origin
from shufflelab.pipeline.store import RunStore
from shufflelab.pipeline.user_code import importing_from
from shufflelab.pipeline.versions import machine
from shufflelab.pipeline.worker import Worker


def check_study(request: CheckRequest, corpora: Mapping[str, Path]) -> None:
    """`corpora` has the file of each corpus by name, and is empty before they are built."""
    experiment = EXPERIMENTS[str(request.study["kind"])]
    runner = experiment.runner()
    try:
        with importing_from(request.roots):
            study = experiment.schema().model_validate(request.study)
            study.check(map(load_corpus, corpora.values()))
            for name, settings in sorted(request.runs, key=lambda run: run[0] or ""):
                corpus = load_corpus(corpora.get(name or ""))
                runner.check(runner.SETTINGS.model_validate(settings), corpus)
    except InputError as error:
        raise InputError(": ".join(filter(None, [request.study_file, str(error)]))) from None


def compute(
    batch: Batch, threads: int, not_before: float, progress: Callable[[int], None]
) -> FinishedBatch:
    """Each run's outcome, from the store if it is there."""
    os.environ["NUMBA_NUM_THREADS"] = str(threads)
    digests = {name: about_corpus(content)["digest"] for name, content in batch.corpora.items()}
    store, computed, runs, origins = RunStore(batch, digests, not_before), 0, [], {}
    with closing(Worker(batch)) as worker:
        for run in batch.runs:
            if (outcome := store.load(run)) is None:
                outcome = worker.execute(run)
                outcome.row.update(machine=machine(), threads=threads)
                store.save(run, outcome)
                computed += 1
                progress(computed)
            runs.append((run.order, run.run_id, run.columns, outcome))
            code = batch.code[run.code].digest
            origins[run.run_id] = Origin(key=store.key(run), code=code, corpus=run.corpus)
    roots = [root for code in batch.code for root in code.roots]
    return FinishedBatch(roots=roots, runs=runs, origins=origins)

"""The process that computes runs. It takes a batch, and then one run at a time."""

import gc
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import nullcontext
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from shufflelab.common.addresses import public_text
from shufflelab.common.fingerprint import module_digests
from shufflelab.common.places import Project
from shufflelab.common.receipts import our_module_digest
from shufflelab.common.records import Row
from shufflelab.common.tracebacks import describe
from shufflelab.pipeline.corpora import load_corpus
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.requests import Batch, Loaded, Outcome, PlannedRun
from shufflelab.pipeline.user_code import (
    BUILT_IN,
    code_digest_now,
    importing_from,
    loaded_packages,
)
from shufflelab.pipeline.watching import unwatched, watching


class _OurImports:
    """Notes the digest of each module of shufflelab as it is imported, and leaves it to Python."""

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}

    def find_spec(self, name: str, *_: object) -> None:
        if name.startswith("shufflelab.") and (digest := our_module_digest(name)):
            self.digests[name] = digest


def serve(connection: Connection, scratch: Path) -> None:
    batch: Batch = connection.recv()

    roots = [root for code in batch.code for root in code.roots]
    # A learner may change the current folder.
    corpora = {name: path.absolute() for name, path in batch.corpora.items()}
    batch = batch.model_copy(update={"corpora": corpora})
    modules = {module.partition(".")[0] for code in batch.code for module in code.modules}
    declared = {name: path for code in batch.code for name, path in code.reads.items()}
    planned, ours = [module_digests(code.modules, code.roots) for code in batch.code], _OurImports()
    is_as_planned = [code_digest_now(c.modules, c.roots) == c.digest for c in batch.code]
    sys.meta_path.insert(0, ours)
    project, is_watched = Project(), bool(modules - BUILT_IN or declared)
    watcher = (
        watching(roots, [batch.cache, batch.results], scratch) if is_watched else nullcontext()
    )
    with watcher as watch, importing_from(roots) as sources:
        if watch:
            with unwatched():
                watch.declare(declared)

        def outcome(row: Row, failure: str = "") -> Outcome:
            late = {name: d for name, d in ours.digests.items() if name not in planned[run.code]}
            files = watch.inputs(sources) if watch else {}
            packages = loaded_packages() if sources else {}
            loaded = Loaded(modules=sources, files=files, packages=packages, our_modules=late)
            log = "".join(map(_warning_text, caught)) + failure
            log = log and project.without_places(public_text(log))
            return Outcome(row=row, log=log, loaded=loaded, is_as_planned=is_as_planned[run.code])

        while True:
            run: PlannedRun = connection.recv()
            with warnings.catch_warnings(record=True) as caught:
                try:
                    for row in _steps(batch, run):
                        with unwatched():
                            connection.send(outcome(row))
                except (Exception, SystemExit) as error:
                    with unwatched():
                        row = {"status": "error", "message": describe(error)}
                        connection.send(outcome(row, traceback.format_exc()))


def _steps(batch: Batch, run: PlannedRun) -> Iterator[Row]:
    """The row that stands if the run overruns, as its clock starts; then the finished row."""
    runner = EXPERIMENTS[batch.kind].runner()
    corpus = load_corpus(batch.corpora.get(run.corpus or ""))
    settings = runner.SETTINGS.model_validate(run.settings)
    runner.warm_up(settings, corpus)
    if not gc.isenabled():
        gc.freeze()
        gc.enable()
    yield {"status": "timeout", "message": f"stopped after {batch.timeout or 0:g} s"}
    measured: dict[str, Any] = runner.execute(settings, corpus)
    # numpy's scalars are not JSON.
    plain = {name: v.item() if hasattr(v, "item") else v for name, v in measured.items()}
    yield {"status": "ok", "message": "", **plain}


def _warning_text(caught: warnings.WarningMessage) -> str:
    return warnings.formatwarning(caught.message, caught.category, caught.filename, caught.lineno)


if __name__ == "__main__":
    # Imports make many objects and little garbage, so collecting waits for the first run.
    gc.disable()
    serve(Connection(int(sys.argv[1])), Path(sys.argv[2]))

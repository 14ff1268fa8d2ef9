"""The process that computes runs. It takes a batch, and then one run at a time."""

import gc
import sys
import traceback
import warnings
from collections.abc import Iterator
from functools import cache
from multiprocessing.connection import Connection
from typing import Any

from shufflelab.common.fingerprint import module_digests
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
    watch_reading,
)


class _OurImports:
    """Notes the digest of each module of shufflelab as it is imported, and leaves it to Python."""

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}

    def find_spec(self, name: str, *_: object) -> None:
        if name.startswith("shufflelab.") and (digest := our_module_digest(name)):
            self.digests[name] = digest


def serve(connection: Connection) -> None:
    batch: Batch = connection.recv()

    @cache
    def is_as_planned(index: int) -> bool:
        code = batch.code[index]
        return code_digest_now(code.modules, code.roots) == code.digest

    roots = [root for code in batch.code for root in code.roots]
    # A learner may change the current folder.
    corpora = {name: path.absolute() for name, path in batch.corpora.items()}
    batch = batch.model_copy(update={"corpora": corpora})
    modules = {module.partition(".")[0] for code in batch.code for module in code.modules}
    files = watch_reading(roots, batch.cache) if modules - BUILT_IN else {}
    planned, ours = [module_digests(code.modules, code.roots) for code in batch.code], _OurImports()
    sys.meta_path.insert(0, ours)
    with importing_from(roots) as sources:

        def loaded() -> Loaded:
            packages = loaded_packages() if sources else {}
            late = {name: d for name, d in ours.digests.items() if name not in planned[run.code]}
            return Loaded(modules=sources, files=dict(files), packages=packages, our_modules=late)

        while True:
            run: PlannedRun = connection.recv()
            with warnings.catch_warnings(record=True) as caught:
                try:
                    for row in _steps(batch, run):
                        log, is_same = "".join(map(_warning_text, caught)), is_as_planned(run.code)
                        connection.send(
                            Outcome(row=row, log=log, loaded=loaded(), is_as_planned=is_same)
                        )
                except (Exception, SystemExit) as error:
                    log = "".join(map(_warning_text, caught)) + traceback.format_exc()
                    row = {"status": "error", "message": describe(error)}
                    connection.send(Outcome(row=row, log=log, loaded=loaded()))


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
    serve(Connection(int(sys.argv[1])))

"""A process that executes runs, and that can be killed when one overruns."""

import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from shufflelab.pipeline.corpora import load_corpus
from shufflelab.pipeline.experiments import EXPERIMENTS, Runner

_WARM_UP_LIMIT_SECONDS = 900


def runner_of(batch: dict[str, Any]) -> Runner:
    """The batch's module in `running.kinds`, with the user's own modules made importable."""
    sys.path[:0] = [root for root in batch["import_roots"] if root not in sys.path]
    return EXPERIMENTS[batch["kind"]].runner()


class Worker:
    """Starts a process on first use, and another after each kill."""

    def __init__(self, cache: Path, batch: dict[str, Any]) -> None:
        self._arguments = cache, {key: batch[key] for key in ("kind", "import_roots")}
        self._timeout = batch["timeout"]
        self._process: Any = None

    def execute(self, run: dict[str, Any]) -> dict[str, Any]:
        """The run's `status` and `message` and, if it is ok, its results."""
        if self._process is None:
            self._start()
        try:
            self._connection.send(run)
            if not self._connection.poll(_WARM_UP_LIMIT_SECONDS):
                self.stop()
                return _failure("error", f"no start within {_WARM_UP_LIMIT_SECONDS} s")
            if failure := self._connection.recv():
                return failure
            if not self._connection.poll(self._timeout):
                self.stop()
                return _failure("timeout", f"stopped after {self._timeout:g} s")
            return self._connection.recv()
        except (EOFError, ConnectionError):
            self._process.join(5)
            return _failure("error", _cause_of_death(self.stop()))

    def _start(self) -> None:
        # Forking after numba has started its threads crashes.
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, *self._arguments))
        self._process.start()
        theirs.close()

    def stop(self) -> int:
        """End the process, if there is one, and return its exit code."""
        process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        process.join()
        self._connection.close()
        return process.exitcode


def _failure(status: str, message: str) -> dict[str, Any]:
    return {"status": status, "message": message}


def _cause_of_death(code: int) -> str:
    if code == -signal.SIGKILL:
        return "the process was killed (SIGKILL), most likely for lack of memory"
    if code < 0:
        return f"the process died of signal {-code} ({signal.strsignal(-code)})"
    return f"the process exited with code {code}"


def _serve(connection: Connection, cache: Path, batch: dict[str, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        run = connection.recv()
        try:
            runner, corpus = runner_of(batch), load_corpus(cache, run["corpus"])
            settings = runner.SETTINGS.model_validate(run["settings"])
            runner.warm_up(settings)
            connection.send(None)
            results: dict[str, Any] = runner.execute(settings, corpus)
            # numpy's scalars are not JSON.
            plain = {k: v.item() if hasattr(v, "item") else v for k, v in results.items()}
            connection.send({"status": "ok", "message": "", **plain})
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            message = " ".join(f"{type(error).__name__}: {error}".split())
            connection.send(_failure("error", message[:500]))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)

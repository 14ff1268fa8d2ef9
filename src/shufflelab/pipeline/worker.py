"""Supervising the process that computes runs, so that it can be killed when one overruns."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from math import inf
from multiprocessing import Pipe
from tempfile import TemporaryDirectory
from time import monotonic

from shufflelab.pipeline import worker_process
from shufflelab.pipeline.requests import Batch, Outcome, PlannedRun

_PROCESS = worker_process.__name__
_WARM_UP_LIMIT_SECONDS = 900
# Ends its whole process group once its input closes, even if the supervisor is killed outright.
_WATCHDOG = ("/bin/sh", "-c", "read _; kill -KILL 0")


class Worker:
    """Starts a process on first use, and another after each kill."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch.model_copy(update={"runs": []})
        self._process: subprocess.Popen[bytes] | None = None

    def execute(self, run: PlannedRun) -> Outcome:
        process, limit = self._process or self._start(), self._batch.timeout
        try:
            self._connection.send(run)
            # Until a run has ended, its outcome is a timeout with the modules loaded so far.
            outcome = self._receive(process, _WARM_UP_LIMIT_SECONDS)
            if outcome is None:
                return _error(f"no start within {_WARM_UP_LIMIT_SECONDS} s")
            if outcome.row["status"] == "timeout":
                return self._receive(process, limit or inf) or outcome
            return outcome
        except (EOFError, ConnectionError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            self.close()
            return _error(_cause_of_death(process.returncode))

    def _receive(self, process: subprocess.Popen[bytes], seconds: float) -> Outcome | None:
        """The next message; or None, and the process is stopped, if none comes in time."""
        deadline = monotonic() + seconds
        while not self._connection.poll(min(1, max(0, deadline - monotonic()))):
            # A learner's child may keep the connection open after the worker has died.
            if process.poll() is not None:
                raise EOFError
            if monotonic() >= deadline:
                self.close()
                return None
        return self._connection.recv()

    def _start(self) -> subprocess.Popen[bytes]:
        self._watchdog = subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0)
        self._connection, theirs = Pipe()
        # The worker is always killed, so it could not remove a folder of its own.
        self._scratch = TemporaryDirectory(prefix="shufflelab-", ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", _PROCESS, str(theirs.fileno()), self._scratch.name],
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            process_group=self._watchdog.pid,
        )
        theirs.close()
        self._connection.send(self._batch)
        return self._process

    def close(self) -> None:
        """End the process, if there is one, and every process that its learner started."""
        process, self._process = self._process, None
        if process:
            os.killpg(self._watchdog.pid, signal.SIGKILL)
            process.kill()
            process.wait()
            self._watchdog.communicate()
            self._connection.close()
            self._scratch.cleanup()


def _error(message: str) -> Outcome:
    return Outcome(row={"status": "error", "message": message})


def _cause_of_death(code: int) -> str:
    if code == -signal.SIGKILL:
        return "the process was killed (SIGKILL), most likely for lack of memory"
    if code < 0:
        return f"the process died of signal {-code} ({signal.strsignal(-code)})"
    return f"the process exited with code {code}"

"""Learners that misbehave on request, written as a user would write their own."""

import os
import signal
import subprocess
import time
import warnings
from pathlib import Path

HERE = Path(__file__).parent


class Constant:
    def fit(self, strings, labels):
        return self

    def predict(self, strings):
        return [1] * len(strings)


class Raises(Constant):
    def fit(self, strings, labels):
        warnings.warn("about to fail", stacklevel=1)
        if not (HERE / "mended").exists():
            raise RuntimeError("=not <b>today</b>")


class Spins(Constant):
    def fit(self, strings, labels):
        (HERE / "child").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
        # One call into C that holds the interpreter's lock and looks at no signal.
        sum(range(10**15))


class Killed(Constant):
    def fit(self, strings, labels):
        if not (HERE / "mended").exists():
            os.kill(os.getpid(), signal.SIGKILL)


class Waits(Constant):
    def fit(self, strings, labels):
        (HERE / "waiting").touch()
        while not (HERE / "go").exists():
            time.sleep(0.05)


class WaitsAtItsSecondFit(Waits):
    def fit(self, strings, labels):
        if (HERE / "fitted").exists():
            super().fit(strings, labels)
        (HERE / "fitted").touch()

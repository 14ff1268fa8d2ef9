"""Showing that a long fit is alive, and letting Ctrl-C stop it."""

import shutil
import signal
import sys
import threading
import time
from types import TracebackType
from typing import Self

# Seconds between updates of a terminal's line, and between the lines of a log.
_ON_TERMINAL = 1.0
_IN_LOG = 10.0
_CLEAR_REST = "\x1b[K"


class StatusLine:
    """While entered, it reports `task` and the latest `note` on standard error.

    Work that ends within the first interval prints nothing.
    """

    def __init__(self, task: str) -> None:
        self._task, self._note = task, ""
        self._done = threading.Event()
        self._reporter = threading.Thread(target=self._report, daemon=True)
        self._has_python_handler = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )

    def note(self, text: str) -> None:
        self._note = text

    def __enter__(self) -> Self:
        if self._has_python_handler:
            # Python's own handler would wait for a compiled loop, or a library's, to return.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        self._reporter.start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._done.set()
        self._reporter.join()
        if self._has_python_handler:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _report(self) -> None:
        start, is_terminal = time.monotonic(), sys.stderr.isatty()
        while not self._done.wait(_ON_TERMINAL if is_terminal else _IN_LOG):
            note = f": {self._note}" * bool(self._note)
            text = f"{self._task}{note} ({time.monotonic() - start:.0f} s)"
            if is_terminal:
                # The cursor goes back to the margin, so that any other message replaces this one.
                text = text[: shutil.get_terminal_size().columns - 1] + _CLEAR_REST
            print(text, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)
        if is_terminal:
            print(_CLEAR_REST, end="", file=sys.stderr, flush=True)

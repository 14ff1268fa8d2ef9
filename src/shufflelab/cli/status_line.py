"""Showing that a long fit is alive, and letting Ctrl-C stop it."""

import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

# Seconds between updates of a terminal's line, and between the lines of a log.
_ON_TERMINAL = 1.0
_IN_LOG = 10.0
_CLEAR_REST = "\x1b[K"


@contextmanager
def status_line(task: str) -> Iterator[Callable[[str], object]]:
    """Report `task` and the latest note on standard error. Work that ends soon prints nothing."""
    state, done = {"note": ""}, threading.Event()
    start, is_terminal = time.monotonic(), sys.stderr.isatty()

    def report() -> None:
        while not done.wait(_ON_TERMINAL if is_terminal else _IN_LOG):
            text = ": ".join(filter(None, [task, state["note"]]))
            text += f" ({time.monotonic() - start:.0f} s)"
            if is_terminal:
                # The cursor goes back to the margin, so that any other message replaces this one.
                text = text[: shutil.get_terminal_size().columns - 1] + _CLEAR_REST
            print(text, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)
        if is_terminal:
            print(_CLEAR_REST, end="", file=sys.stderr, flush=True)

    with ExitStack() as stack:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            # Python's own handler would wait for a compiled loop, or a library's, to return.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            stack.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        reporter = threading.Thread(target=report, daemon=True)
        reporter.start()
        stack.callback(reporter.join)
        stack.callback(done.set)
        yield lambda note: state.update(note=note)

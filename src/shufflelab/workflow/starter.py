"""Starting a process quickly. Run as a module, it is a Snakemake that stops with its parent."""

import atexit
import gc
import os
import runpy
import signal
import sys
from contextlib import suppress
from threading import Thread


def collect_garbage_seldom() -> None:
    """The libraries that we import make many objects and little garbage.

    Searching them again and again, and once more at exit, takes a fifth of a short job's time.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _interrupt_when_closed(pipe: int) -> None:
    """Do what Ctrl-C does once the parent closes its end, which even `kill -9` does for it."""
    os.read(pipe, 1)
    import psutil

    for member in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.Error):
            member.send_signal(signal.SIGINT)


if __name__ == "__main__":
    collect_garbage_seldom()
    # A command that was started in the background would ignore the signal, and so would its jobs.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    Thread(target=_interrupt_when_closed, args=[int(sys.argv.pop(1))], daemon=True).start()
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)

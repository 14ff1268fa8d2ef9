"""Starting and ending a process quickly. Run as a module, it starts Snakemake that way."""

import atexit
import gc
import runpy


def spare_the_collector() -> None:
    """Collect garbage seldom, and not at exit.

    The libraries that we import make many objects and little garbage. Searching them again and
    again takes about a fifth of a short job's time.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


if __name__ == "__main__":
    spare_the_collector()
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)

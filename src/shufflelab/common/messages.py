"""Errors and warnings as one line each, without a traceback."""

import errno
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from shufflelab.common.addresses import public_text
from shufflelab.common.errors import InputError

# How our own lines begin, so that they can be picked out of Snakemake's output.
NOTE = "shufflelab: "
WARNING = "shufflelab: warning: "
ERROR = "shufflelab: error: "


def say(line: str) -> None:
    print(public_text(line), file=sys.stderr)


def note(message: str) -> None:
    say(NOTE + message)


def warn(message: str) -> None:
    say(WARNING + message)


def announce_compiling() -> None:
    """Say once that the command must compile, since it would otherwise seem to hang."""
    logger = logging.getLogger("shufflelab.common.compiled")

    def announce(_: logging.LogRecord) -> bool:
        note("compiling for this machine, which is needed only once.")
        logger.setLevel(logging.WARNING)
        return False

    logger.setLevel(logging.INFO)
    logger.filters = [announce]


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sys.exit("\n".join(ERROR + line for line in public_text(str(error)).splitlines()))
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            sys.exit(
                f"{ERROR}{error.strerror}. Free some space on the disk and run the same command "
                "again; finished runs are kept."
            )
        sys.exit(ERROR + (f"{error.filename}: {error.strerror}." if error.filename else str(error)))

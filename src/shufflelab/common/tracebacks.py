"""An exception from the user's own code, as one line."""

import traceback
from pathlib import Path

from shufflelab.common.addresses import public_text
from shufflelab.common.installed import is_users
from shufflelab.common.places import Project


def describe(error: BaseException) -> str:
    """The exception's type and message, and the last line of the user's code that led to it."""
    message = Project().without_places(public_text(str(error)))
    text = " ".join(f"{type(error).__name__}: {message}".split())[:300]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_file() and is_users(frame.filename):
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text

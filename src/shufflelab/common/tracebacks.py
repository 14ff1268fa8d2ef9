"""An exception from the user's own code, as one line."""

import traceback
from pathlib import Path

from shufflelab.common.installed import is_users


def describe(error: BaseException) -> str:
    """The exception's type and message, and the last line of the user's code that led to it."""
    text = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_file() and is_users(frame.filename):
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text

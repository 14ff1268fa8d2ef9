"""An exception from the user's own code, as one line."""

import sysconfig
import traceback
from pathlib import Path

_NOT_THE_USERS = (str(Path(__file__).parents[1]), sysconfig.get_path("stdlib"), "<")


def describe(error: BaseException) -> str:
    """The exception's type and message, and the last line of the user's code that led to it."""
    text = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(_NOT_THE_USERS) and "-packages" not in frame.filename:
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text

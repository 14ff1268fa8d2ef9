"""The error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause; commands print it without a traceback."""


def suggestion(typed: object, choices: Iterable[str]) -> str:
    """The nearest choice as a question or, when none is near, all of them."""
    known = sorted(choices)
    near = get_close_matches(str(typed).lower(), known, n=1)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from: {', '.join(known)}."

"""What a path holds, as a short text, and whether it still holds that.

A file's state is its SHA-256. Git may rewrite the line ends of a text file, so a file also counts
as unchanged if only those differ.
"""

import hashlib
import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TypeVar

from shufflelab.common.fingerprint import digest, file_digest, source_digest

ABSENT, PRESENT = "absent", "present"
"""The states of a path that was only looked for."""
LISTED = "listed:"
"""Begins the state of a folder whose entries were listed."""

# As git does, we take a file for text if its beginning has no zero byte.
_SNIFFED_BYTES = 8000

Found = TypeVar("Found")


def is_in_state(path: Path, state: str) -> bool:
    if state in (ABSENT, PRESENT):
        return os.path.exists(path) == (state == PRESENT)  # noqa: PTH110
    if state.startswith(LISTED):
        return listing_state(path) == state
    return digest_now(path) == state or state in (_of_file(_with_other_line_ends, path) or ())


def is_digest(state: str) -> bool:
    """Whether it is the state of a file that was read."""
    return state not in (ABSENT, PRESENT, "") and not state.startswith(LISTED)


def listing_state(folder: Path) -> str:
    """It covers the names in the folder, but for hidden ones."""
    try:
        entries = [entry for entry in folder.iterdir() if not is_hidden(entry.name)]
    except OSError:
        return ABSENT
    if folder.resolve() == Path.cwd():
        # Running a study makes folders here, such as results.
        entries = list(filter(Path.is_file, entries))
    return LISTED + digest(sorted(entry.name for entry in entries))


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def digest_now(path: Path) -> str | None:
    """The file's SHA-256; None if it cannot be read."""
    return _of_file(file_digest, path)


def source_digest_now(path: Path) -> str | None:
    return _of_file(_module_digest, path)


def has_any_digest(path: Path, digests: Iterable[str]) -> bool:
    return any(is_in_state(path, known) for known in digests)


def _module_digest(path: Path) -> str:
    return source_digest(path.read_bytes())


def _with_other_line_ends(path: Path) -> tuple[str, ...]:
    """The digests that a text file would have with the line ends of Unix, and of Windows."""
    unix, windows = hashlib.sha256(), hashlib.sha256()
    with path.open("rb") as stream:
        if b"\0" in stream.read(_SNIFFED_BYTES):
            return ()
        stream.seek(0)
        while lines := stream.readlines(1 << 20):
            text = b"".join(lines).replace(b"\r\n", b"\n")
            unix.update(text)
            windows.update(text.replace(b"\n", b"\r\n"))
    return unix.hexdigest(), windows.hexdigest()


def _of_file(read: Callable[[Path], Found], path: Path) -> Found | None:
    try:
        status = path.stat()
        return _remembered(read, path.absolute(), status.st_ino, status.st_size, status.st_ctime_ns)
    except (OSError, SyntaxError, ValueError):
        return None


@cache
def _remembered(read: Callable[[Path], Found], path: Path, *_status: int) -> Found:
    """An archive is the output of one step and the input of several, and is read once."""
    return read(path)

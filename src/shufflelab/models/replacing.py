"""Replacing a model or a report that an earlier `learn` wrote, without losing the user's edits.

Each file carries a checksum of the rest of its content.
"""

import shutil
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import digest
from shufflelab.common.outputs import refuse_foreign
from shufflelab.common.unpacking import MAX_FILE_BYTES

REPORT_MARK = "<!-- Written by shufflelab learn. -->"
_CHECKSUM_OPENING, _CHECKSUM_CLOSING = "\n<!-- checksum ", " -->"


class Checksums(NamedTuple):
    """The checksum that a file of ours states, if any, and that of its content now."""

    stated: object
    actual: str


ReadChecksums = Callable[[Path], Checksums | None]
"""Gives None for a file that shufflelab did not write."""


def refuse_edited(path: Path, overwrite: bool, read_checksums: ReadChecksums) -> None:
    """Refuse to replace a file that is the user's own, or that was edited since we wrote it."""
    refuse_foreign(path, overwrite, lambda path: read_checksums(path) is not None)
    checksums = read_checksums(path) if path.exists() and not overwrite else None
    if checksums and checksums.stated not in (None, checksums.actual):
        raise InputError(
            f"{path} has been edited since shufflelab wrote it. "
            "Choose another place, or pass --overwrite to replace it."
        )


def keep_unless_untouched(path: Path, read_checksums: ReadChecksums) -> str | None:
    """Copy a file that may hold the user's work, as one without a checksum may. Says where to."""
    if not path.exists():
        return None
    checksums = read_checksums(path)
    if checksums and checksums.stated == checksums.actual:
        return None
    names = (path.with_stem(f"{path.stem}.previous-{number}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    # Private at first, and then with the mode of the original.
    copy.touch(0o600, exist_ok=False)
    shutil.copy2(path, copy)
    return f"{path} may have been edited, so its earlier content is kept in {copy}."


def with_checksum(page: str) -> str:
    return f"{page}{_CHECKSUM_OPENING}{_page_checksum(page)}{_CHECKSUM_CLOSING}\n"


def report_checksums(path: Path) -> Checksums | None:
    if path.stat().st_size > MAX_FILE_BYTES:
        return None
    text = path.read_text("utf-8", "replace")
    if REPORT_MARK not in text:
        return None
    page, has_checksum, rest = text.partition(_CHECKSUM_OPENING)
    stated = rest.strip().removesuffix(_CHECKSUM_CLOSING) if has_checksum else None
    return Checksums(stated, _page_checksum(page))


def _page_checksum(page: str) -> str:
    """Git may change the line ends, which is no edit."""
    return digest(page.replace("\r\n", "\n").replace("\r", "\n").rstrip())

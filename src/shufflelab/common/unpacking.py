"""A user's file as bytes: unpacked if it is compressed, and within a limit on size."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from shufflelab.common.errors import InputError

MAX_FILE_BYTES = 500_000_000
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_CHUNK_BYTES = 1 << 20


def read_bytes(path: Path) -> bytes:
    """The file's content, with gzip, bzip2 or xz taken off."""
    check_size(path, path.stat().st_size)
    with path.open("rb") as packed:
        openers = (opener for mark, opener in _OPENERS.items() if re.match(mark, packed.peek()))
        stream = next(openers, lambda plain: plain)(packed)
        chunks, size = [], 0
        try:
            while chunk := stream.read(_CHUNK_BYTES):
                chunks.append(chunk)
                size += len(chunk)
                check_size(path, size)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{path} is damaged or cut off: {error}.") from None
    return b"".join(chunks)


def check_size(path: Path, unpacked_bytes: int) -> None:
    """Refuse a file that is too large to hold in memory."""
    if unpacked_bytes > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 10**6} MB"
        raise InputError(f"{path} is over the limit of {limit} a file, counted unpacked.")

"""Writing into the user's folders: only what shufflelab wrote is ever replaced or removed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from shufflelab.common.errors import InputError
from shufflelab.common.files import atomic_path

Files = Mapping[str, str | bytes]
"""Contents by path, relative to a folder."""


def refuse_foreign(
    path: Path, overwrite: bool, is_ours: Callable[[Path], bool] = lambda _: False
) -> None:
    """Refuse to replace a file at `path`, unless `is_ours` recognises it or `overwrite` is set."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, so no file can be written there.")
    if overwrite or not path.exists():
        return
    with suppress(OSError, ValueError):
        if is_ours(path):
            return
    raise InputError(
        f"{path} exists, and shufflelab did not write it. "
        "Choose another place, or pass --overwrite to replace it."
    )


def refuse_unwritable(path: Path) -> None:
    """Refuse a file that cannot be made, before any time is spent on its content."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        with atomic_path(folder / name) as scratch:
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)

"""A folder with a file for each class."""

from pathlib import Path

from shufflelab.common.errors import InputError
from shufflelab.common.unpacking import COMPRESSED_SUFFIXES

# Besides names that start with a dot: what Windows, Office and zip files from macOS leave behind.
_HIDDEN = (".", "~$", "thumbs.db", "desktop.ini", "__macosx")


def class_files(folder: Path) -> list[Path]:
    """The folder's files in order of name, without the hidden ones."""
    files = sorted(path for path in folder.iterdir() if not path.name.lower().startswith(_HIDDEN))
    if inner := next(filter(Path.is_dir, files), None):
        raise InputError(f"{inner} is a folder, but {folder} must hold just a file for each class.")
    if not files:
        raise InputError(f"{folder} holds no files. It needs one for each class.")
    return files


def class_name(file: Path) -> str:
    """The file's name without its ending: `French` for `French.txt.gz`."""
    return Path(file.stem).stem if file.suffix.lower() in COMPRESSED_SUFFIXES else file.stem

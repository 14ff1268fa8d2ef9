"""Paths as they are stored and shown, and the folder that a cache may fill."""

import os
import re
from pathlib import Path

from shufflelab.common.bundle import PACKAGE
from shufflelab.common.files import write_text
from shufflelab.common.installed import library_folders

CACHE_NAME = ".shufflelab"
_IGNORE_ALL = "# shufflelab made this folder, and git can do without it.\n*\n"
_FOLDERS_OF_A_PATH = re.compile(r"(?<![^\s\"'(\[=,])(?:~?/[^/\s\"',;:]+)+/")


class Project:
    """The current folder, and the git repository around it if there is one."""

    def __init__(self) -> None:
        self.folder = Path.cwd()
        around = (self.folder, *self.folder.parents)
        self.top = next((place for place in around if (place / ".git").exists()), self.folder)

    def portable(self, path: Path) -> Path:
        """The path as a co-author would have it: relative to the project, or to their home."""
        if path.is_relative_to(self.top):
            return Path(os.path.relpath(path, self.folder))
        if path.is_relative_to(Path.home()):
            return "~" / path.relative_to(Path.home())
        return path

    def without_places(self, text: str) -> str:
        """A message or traceback with no absolute path, which would name its author's folders."""
        known = [*library_folders(), f"{PACKAGE.parent}/", f"{self.folder}/"]
        for prefix in sorted(set(known) - {f"{PACKAGE}/", "//"}, key=len, reverse=True):
            text = re.sub(rf"(?<![\w/.]){re.escape(prefix)}", "", text)
        if Path.home().name:
            text = text.replace(f"{Path.home()}/", "/home/")  # Its name may hold a space.
        return _FOLDERS_OF_A_PATH.sub("…/", text)


def located(path: Path) -> Path:
    """The inverse of `Project.portable`."""
    return Path.home().joinpath(*path.parts[1:]) if path.parts[:1] == ("~",) else path


def cache_in(folder: Path, output: Path | None = None) -> Path:
    """The folder itself if a cache has it alone. Beside the user's files, a hidden one within."""
    if folder.name == CACHE_NAME:
        return folder
    shared = [Path.cwd(), *([output.resolve()] if output else [])]
    inner = folder / CACHE_NAME
    if inner.is_dir() or any(place.is_relative_to(folder.resolve()) for place in shared):
        return inner
    is_empty = not folder.is_dir() or not any(folder.iterdir())
    # Earlier releases left stamps, and no other mark.
    is_ours = _is_ignored_by_us(folder) or any(folder.glob("stamps/*/*/stamp.json"))
    return folder if is_empty or is_ours else inner


def hide_from_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        write_text(folder / ".gitignore", _IGNORE_ALL)


def _is_ignored_by_us(folder: Path) -> bool:
    mark = folder / ".gitignore"
    return mark.is_file() and mark.read_bytes() == _IGNORE_ALL.encode()

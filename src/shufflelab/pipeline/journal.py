"""A journal of the paths that a process reads, lists, looks for and writes.

Python processes that a learner starts load this file too, whatever their environment. So it
imports only the standard library, and little of that.
"""

# pathlib would call the functions that are watched here, and costs each child its import.
# ruff: noqa: PTH100, PTH110, PTH111, PTH112, PTH113, PTH116, PTH118, PTH120, PTH123

import json
import os
import shlex
import sys
import threading
from collections.abc import Callable
from importlib.util import source_from_cache
from typing import Any

VARIABLE = "SHUFFLELAB_JOURNAL"
"""Holds, as JSON, the arguments of `start` for child processes."""
READ, NAMED, LISTED, SOUGHT, WRITTEN = "read", "named", "listed", "sought", "written"
"""What happened to a path. It is *named* if it stands in the command of a child process."""

_IMPORT_MACHINERY = ("<frozen importlib", "<frozen zipimport")
# By audit event: the place of the argument that names what is made or removed, or is a command.
_CHANGES = {"os.mkdir": 0, "os.remove": 0, "os.rename": 1, "shutil.rmtree": 0, "os.symlink": 1}
_COMMANDS = {"subprocess.Popen": 1, "os.posix_spawn": 1, "os.exec": 1, "os.system": 0}


class _Pause(threading.local):
    """The journal's own use of files is none of the learner's."""

    is_on = False


class Journal:
    """Appends a line of JSON to `file` for each event. Forked children carry on by themselves."""

    def __init__(self, file: str, project: str, libraries: list[str], ignored: list[str]) -> None:
        self._file, self._project = file, project
        standard = os.path.dirname(os.__file__) + "/"
        self._libraries, self._ignored = (*libraries, standard), (*ignored, *libraries, standard)
        self._last: dict[tuple[str, str], object] = {}

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._opened(*arguments)
        elif event in ("os.listdir", "os.scandir"):
            if self._caller() != "import":
                self._note(LISTED, arguments[0] or ".")
        elif event in _CHANGES:
            path = arguments[_CHANGES[event]]
            # A name within an open folder, as rmtree gives them, says nothing of its place.
            is_whole = arguments[-1] in (-1, None) or not isinstance(arguments[-1], int)
            if is_whole and not (event == "os.mkdir" and os.path.exists(path)):
                self._note(WRITTEN, path)
        elif event in _COMMANDS:
            folder = arguments[2] if event == "subprocess.Popen" else None
            for word in _words(arguments[_COMMANDS[event]]):
                path = os.path.join(os.fsdecode(folder or ""), word)
                if not os.path.isdir(path):
                    self._note(NAMED, path)

    def sought(self, path: Any) -> None:
        """Libraries look for many files of the system. Those would tie a run to its machine."""
        caller = self._caller()
        if caller == "user" or (caller == "library" and self._is_in_project(path)):
            self._note(SOUGHT, path)

    def _opened(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int):
            return
        path = os.fsdecode(path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._note(WRITTEN, path)
        elif path.endswith(".pyc") and "__pycache__" in path:
            self._note(READ, source_from_cache(path))
        elif os.path.isfile(path):
            if path.endswith(".py") or self._is_in_project(path) or self._caller() != "import":
                self._note(READ, path)
        elif mode is not None:
            self.sought(path)

    def _is_in_project(self, path: Any) -> bool:
        return not isinstance(path, int) and _absolute(path).startswith(self._project)

    def _caller(self) -> str:
        """Who asks: the user's code, a library, an import, or shufflelab for its own ends."""
        frame: Any = sys._getframe()
        askers: list[str] = []
        while frame:
            file = frame.f_code.co_filename
            if file.startswith(_IMPORT_MACHINERY) or "/importlib/metadata" in file:
                return "import"
            if file != __file__:
                if not file.startswith(("<frozen", *self._libraries)):
                    return "library" if askers else "user"
                package = frame.f_globals.get("__name__", "").partition(".")[0]
                if package not in _PASSING_ON:
                    askers.append(package)
            frame = frame.f_back
        return "shufflelab" if askers[:1] == ["shufflelab"] else "library"

    def _note(self, kind: str, typed: Any) -> None:
        if isinstance(typed, int):
            return
        path = _absolute(typed)
        if f"{path}/".startswith(self._ignored) or "/__pycache__" in path:
            return
        try:
            changed = os.stat(path).st_ctime_ns
        except (OSError, ValueError):
            changed = None
        if self._last.get((kind, path), "never") != changed:
            self._last[kind, path] = changed
            with open(self._file, "a", encoding="ascii") as stream:
                stream.write(json.dumps([kind, path, os.fsdecode(typed), changed]) + "\n")


# These ask on behalf of their caller.
_PASSING_ON = {"pathlib", "genericpath", "os", "glob"}
_pause = _Pause()
_current: Journal | None = None
_is_hooked = False


def start(file: str, project: str, libraries: list[str], ignored: list[str]) -> None:
    """Keep a journal from now on. Each of the folders is given with a slash at its end."""
    global _current, _is_hooked
    _current = Journal(file, project, libraries, ignored)
    if not _is_hooked:
        _is_hooked = True
        sys.addaudithook(_audit)
        # Asking whether a file exists raises no audit event.
        os.stat, os.access = _watched(os.stat), _watched(os.access)


def stop() -> None:
    global _current
    _current = None


def pause(is_on: bool) -> None:
    _pause.is_on = is_on


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if _current and event.startswith(("open", "os.", "shutil.", "subprocess.")):
        _quietly(_current.audit, event, arguments)


def _quietly(action: Callable[..., None], *arguments: Any) -> None:
    if _pause.is_on:
        return
    pause(True)
    try:
        action(*arguments)
    except (TypeError, ValueError, FileNotFoundError):
        pass  # The call itself will refuse its argument, or a child has outlived the journal.
    finally:
        pause(False)


def _watched(look: Callable[..., Any]) -> Any:
    def watched(path: Any, *arguments: Any, **options: Any) -> Any:
        if _current and options.get("dir_fd") is None:
            _quietly(_current.sought, path)
        return look(path, *arguments, **options)

    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if look in able:
            able.add(watched)
    return watched


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))


def _words(command: Any) -> list[str]:
    """Whatever in a command may name a file, be it for a shell or the value of an option."""
    words = []
    for part in map(os.fsdecode, command if isinstance(command, list | tuple) else [command]):
        lexer = shlex.shlex(part, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            words += [part, *lexer]
        except ValueError:
            words.append(part)
    values = [word.partition("=")[2] for word in words]
    return [os.path.expanduser(word) for word in (*words, *values) if word and "\n" not in word]

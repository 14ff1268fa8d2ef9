"""The files that a user's learner or metric depends on, from the journal of what it did."""

import json
import os
import sys
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from shufflelab.common import states
from shufflelab.common.fingerprint import code_cache
from shufflelab.common.installed import is_users, library_folders
from shufflelab.common.places import Project
from shufflelab.pipeline import journal
from shufflelab.pipeline.requests import Sources

_NO_FILES = ("/dev/", "/proc/", "/sys/")
# They only start a child's own code, and would tie its runs to one machine.
_INTERPRETERS = (sys.executable, "/bin/sh")
# Python runs the first module of this name as it starts. The user may have one too.
_SITECUSTOMIZE = f"""\
import importlib, importlib.util, json, os, sys
sys.path.remove(os.path.dirname(__file__))
if sys.version_info >= (3, 10) and {journal.VARIABLE!r} in os.environ:
    spec = importlib.util.spec_from_file_location("shufflelab_journal", {journal.__file__!r})
    journal = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(journal)
    journal.start(*json.loads(os.environ[journal.VARIABLE]))
ours = sys.modules.pop("sitecustomize")
if importlib.util.find_spec("sitecustomize"):
    importlib.import_module("sitecustomize")
sys.modules.setdefault("sitecustomize", ours)
"""


class Watch:
    """Turns a journal into the state of each path that was used as an input."""

    def __init__(self, file: Path, roots: Iterable[Path]) -> None:
        self._file, self._bytes_read, self._project = file, 0, Project()
        self._roots = [Path(os.path.normpath(self._project.folder / root)) for root in roots]
        self._inputs: Sources = {}
        self._declared: Sources = {}
        self._written: set[Path] = set()
        self._written_in: set[Path] = set()

    def declare(self, paths: Mapping[str, Path]) -> None:
        """Count these files as read, and these folders with all that is in them, by their names."""
        for name, path in paths.items():
            if path.is_dir():
                self._declared[path] = name, states.listing_state(path)
                inner = (entry for entry in path.iterdir() if not states.is_hidden(entry.name))
                self.declare({Path(name, entry.name).as_posix(): entry for entry in inner})
            else:
                self._declared[path] = name, states.digest_now(path) or states.ABSENT

    def inputs(self, modules: Container[Path]) -> Sources:
        """Those so far, by their portable paths. The `modules` are watched as code instead."""
        with self._file.open("rb") as stream:
            stream.seek(self._bytes_read)
            lines = [line for line in stream if line.endswith(b"\n")]
        self._bytes_read += sum(map(len, lines))
        for kind, path, typed, changed in map(json.loads, lines):
            if is_users(path) and path not in _INTERPRETERS:
                self._take(kind, Path(path), Path(typed), changed)
        known = (self._inputs | self._declared).items()
        portable = {self._project.portable(path): entry for path, entry in known}
        return {path: entry for path, entry in portable.items() if path not in modules}

    def _take(self, kind: str, path: Path, typed: Path, changed: int | None) -> None:
        if not self._written.isdisjoint([path, *path.parents]):
            return
        is_as_it_was = changed == _change_time(path)
        if kind == journal.WRITTEN or (kind == journal.NAMED and not is_as_it_was):
            self._forget(path)
            return
        if kind == journal.NAMED and changed is None:
            return  # Most words of a command name no file.
        _, known = self._inputs.get(path, ("", states.ABSENT))
        if known not in (states.ABSENT, states.PRESENT):
            return  # What was first read stands, so that an edit since then is noticed.
        if kind == journal.SOUGHT or changed is None:
            state = states.ABSENT if changed is None else states.PRESENT
        elif kind == journal.LISTED:
            is_for_output = path in self._written_in
            state = states.PRESENT if is_for_output else states.listing_state(path)
        else:
            # No file is in the empty state, so a run whose input changed under it is not reused.
            state = (states.digest_now(path) or states.PRESENT) if is_as_it_was else ""
        self._inputs[path] = self._name(path, typed), state

    def _forget(self, written: Path) -> None:
        """A log or a cache of the learner's own is no input, nor is the list of its folder."""
        self._written.add(written)
        if not states.is_hidden(written.name):
            self._written_in.add(written.parent)
            self._inputs.pop(written.parent, None)
        inputs = self._inputs.items()
        self._inputs = {path: entry for path, entry in inputs if not path.is_relative_to(written)}

    def _name(self, path: Path, typed: Path) -> str:
        """The name under which the learner finds it beside a copy of its code."""
        if not typed.is_absolute():
            return str(typed)
        beside = (path.relative_to(root) for root in self._roots if path.is_relative_to(root))
        return str(next(beside, self._project.portable(path)))


@contextmanager
def watching(roots: Iterable[Path], ours: Iterable[Path], scratch: Path) -> Iterator[Watch]:
    """Watch this process and its children, with the help of the empty folder `scratch`.

    Nothing in the folders `ours` is an input.
    """
    is_users(str(Path.cwd()))  # The first call opens files.
    file = scratch / "journal"
    file.touch()
    (scratch / "sitecustomize.py").write_text(_SITECUSTOMIZE, encoding="utf-8")
    folders = (os.path.normpath(folder.absolute()) for folder in (*ours, code_cache(), scratch))
    ignored = [*_NO_FILES, *(f"{folder}/" for folder in folders)]
    settings = str(file), f"{Project().top}/", [*library_folders()], ignored
    search_path = os.pathsep.join(filter(None, [str(scratch), os.environ.get("PYTHONPATH")]))
    watch = Watch(file, roots)
    with _environment({journal.VARIABLE: json.dumps(settings), "PYTHONPATH": search_path}):
        journal.start(*settings)
        try:
            yield watch
        finally:
            journal.stop()


@contextmanager
def unwatched() -> Iterator[None]:
    journal.pause(True)
    try:
        yield
    finally:
        journal.pause(False)


@contextmanager
def _environment(changes: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            os.environ.pop(name, None)
        os.environ.update(before)


def _change_time(path: Path) -> int | None:
    try:
        return path.stat().st_ctime_ns
    except (OSError, ValueError):
        return None

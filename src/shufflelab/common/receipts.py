"""Folders that remember which files shufflelab wrote in them, and from what."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from importlib import metadata
from itertools import count
from pathlib import Path

from shufflelab.common.files import write_json
from shufflelab.common.fingerprint import SOURCE_ROOT, file_digest, module_file, source_digest
from shufflelab.common.messages import note
from shufflelab.common.outputs import Files, refuse_foreign, write_files
from shufflelab.common.records import Record

RECEIPTS = ".written"


class Receipt(Record):
    """What one step wrote and read. Paths are relative to the folder, and map to digests."""

    digest: str = ""
    """Of the step's settings and code. It is empty if the step must be done again."""
    command: str = ""
    """That of its rule."""
    outputs: dict[str, str] = {}
    inputs: dict[str, str] = {}
    sources: dict[str, str] = {}
    """The user's modules that the step loaded."""
    packages: dict[str, str] = {}
    """The versions of the installed packages that those modules may have used."""
    our_modules: dict[str, str] = {}
    """Those of shufflelab that the step loaded late, by name."""


class OutputFolder:
    """Each step that writes here has a receipt, named after the step."""

    def __init__(self, path: Path, overwrite: bool = False) -> None:
        self.path, self._overwrite = path, overwrite

    def receipt(self, step: str) -> Receipt:
        try:
            return Receipt.model_validate_json((self.path / RECEIPTS / f"{step}.json").read_bytes())
        except (OSError, ValueError):
            return Receipt()

    def is_intact(self, receipt: Receipt) -> bool:
        """Whether all that the step wrote and read is still as it was."""
        files = (receipt.outputs | receipt.inputs).items()
        sources = receipt.sources.items()
        return (
            all(digest_now(self._file(name)) == known for name, known in files)
            and all(source_digest_now(self._file(name)) == known for name, known in sources)
            and are_installed(receipt.packages)
            and are_unchanged(receipt.our_modules)
        )

    def check(self, names: Iterable[str]) -> None:
        """Refuse if writing one of these files would replace a file of the user's."""
        written = self._written(None)
        for name in names:
            refuse_foreign(self.path / name, self._overwrite or name in written)

    def replace(self, step: str, files: Files) -> None:
        """Write the step's files, and remove those that it wrote before and no longer does."""
        before = self._written(step)
        self.add(step, files)
        for name in before.keys() - files.keys():
            is_inside = (self.path / name).parent.resolve().is_relative_to(self.path.resolve())
            if is_inside and digest_now(self.path / name) in before[name]:
                (self.path / name).unlink()
        self.sign(step, files, Receipt())

    def add(self, step: str, files: Files) -> None:
        """Write more files for the step, and remove none."""
        self.check(files)
        if not self._overwrite:
            self._keep_edited(files)
        # Claimed first, so that an interruption leaves no file of ours that looks like the user's.
        earlier = self.receipt(step).outputs
        self._save(step, Receipt(outputs=earlier | dict.fromkeys(files, "")))
        write_files(self.path, files)
        self._save(step, Receipt(outputs=earlier | {n: file_digest(self.path / n) for n in files}))

    def _keep_edited(self, names: Iterable[str]) -> None:
        """Give another name to each of our files that is no longer as we wrote it."""
        written = self._written(None)
        for name in names:
            path, known = self.path / name, written.get(name, {""})
            if path.is_file() and "" not in known and digest_now(path) not in known:
                marks = (".edited" if n == 1 else f".edited-{n}" for n in count(1))
                kept = next(p for m in marks if not (p := path.with_stem(path.stem + m)).exists())
                path.rename(kept)
                note(f"{path} had been edited, so it is kept as {kept.name}.")

    def sign(self, step: str, names: Iterable[str], receipt: Receipt) -> None:
        outputs = {name: file_digest(self.path / name) for name in names}
        self._save(step, receipt.model_copy(update={"outputs": outputs}))

    def relative(self, path: Path) -> str:
        return os.path.relpath(path.resolve(), self.path.resolve())

    def _file(self, name: str) -> Path:
        return Path(os.path.normpath(self.path.resolve() / name))

    def _written(self, whole: str | None) -> dict[str, set[str]]:
        """The outputs of every step, or of the step `whole` and its parts, called WHOLE=PART.

        Each has the digests under which they wrote it.
        """
        digests = defaultdict(set)
        for path in (self.path / RECEIPTS).glob("*.json"):
            if whole in (None, path.stem, path.stem.partition("=")[0]):
                for name, known in self.receipt(path.stem).outputs.items():
                    digests[name].add(known)
        return dict(digests)

    def _save(self, step: str, receipt: Receipt) -> None:
        write_json(self.path / RECEIPTS / f"{step}.json", receipt.as_json())


def digest_now(path: Path) -> str | None:
    """The file's SHA-256; None if it cannot be read."""
    return _of_file(file_digest, path)


def source_digest_now(path: Path) -> str | None:
    return _of_file(_module_digest, path)


def our_module_digest(name: str) -> str | None:
    """That of a module of shufflelab; None if there is none of this name."""
    path = _our_file(name)
    return source_digest_now(path) if path else None


def are_unchanged(our_modules: dict[str, str]) -> bool:
    return all(our_module_digest(name) == known for name, known in our_modules.items())


@cache
def _our_file(name: str) -> Path | None:
    return module_file(name, SOURCE_ROOT)


def _module_digest(path: Path) -> str:
    return source_digest(path.read_bytes())


def _of_file(digest: Callable[[Path], str], path: Path) -> str | None:
    try:
        state = path.stat()
        return _remembered(digest, path.absolute(), state.st_ino, state.st_size, state.st_ctime_ns)
    except (OSError, SyntaxError, ValueError):
        return None


@cache
def _remembered(digest: Callable[[Path], str], path: Path, *_state: int) -> str:
    """An archive is the output of one step and the input of several, and is read once."""
    return digest(path)


def are_installed(packages: dict[str, str]) -> bool:
    return all(_version_now(name) == version for name, version in packages.items())


@cache
def _version_now(package: str) -> str | None:
    return next((each.version for each in metadata.distributions(name=package)), None)

"""Folders that remember which files shufflelab wrote in them, and from what."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib import metadata
from itertools import count
from pathlib import Path

from shufflelab.common.files import write_json
from shufflelab.common.fingerprint import SOURCE_ROOT, file_digest, module_file
from shufflelab.common.messages import note
from shufflelab.common.outputs import Files, refuse_foreign, write_files
from shufflelab.common.places import located
from shufflelab.common.records import Record
from shufflelab.common.states import has_any_digest, is_in_state, source_digest_now

RECEIPTS = ".written"


class Receipt(Record):
    """What one step wrote and read. Paths are relative to the folder, and map to states."""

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
    faults: list[str] = []
    """What the step could not make, though it made the rest."""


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
        return next(self.changes(receipt), None) is None

    def changes(self, receipt: Receipt) -> Iterator[str]:
        for name, known in (receipt.outputs | receipt.inputs).items():
            if not is_in_state(self._file(name), known):
                yield f"{name} changed" if self._file(name).exists() else f"{name} is missing"
        for name, known in receipt.sources.items():
            if source_digest_now(self._file(name)) != known:
                yield f"{name} changed"
        yield from changed_code(receipt.packages, receipt.our_modules)

    def unedited(self) -> set[str]:
        """The files that are still as one of the steps wrote them."""
        written = self._written(None).items()
        return {name for name, known in written if has_any_digest(self.path / name, known)}

    def check(self, names: Iterable[str]) -> None:
        """Refuse if writing one of these files would replace a file of the user's."""
        written = self._written(None)
        for name in names:
            refuse_foreign(self.path / name, self._overwrite or name in written)

    def replace(self, step: str, files: Mapping[str, str | bytes | None]) -> None:
        """Write the step's files, and remove those that it wrote before and no longer does.

        A file whose content is None is in place already.
        """
        self.add(step, {name: content for name, content in files.items() if content is not None})
        self.remove(step, lambda name: name not in files)
        self.sign(step, files, Receipt())

    def remove(self, step: str, is_outdated: Callable[[str], bool]) -> None:
        """Remove some of the step's files, unless the user has edited them."""
        for name, known in self._written(step).items():
            path = self.path / name
            is_inside = path.parent.resolve().is_relative_to(self.path.resolve())
            if is_outdated(name) and is_inside and has_any_digest(path, known):
                path.unlink()

    def add(self, step: str, files: Files) -> None:
        """Write more files for the step, and remove none. An equal file is left as it is."""
        self.check(files)
        new = {name: content for name, content in files.items() if not self._has(name, content)}
        if not self._overwrite:
            self._keep_edited(new)
        # Claimed first, so that an interruption leaves no file of ours that looks like the user's.
        earlier = self.receipt(step).outputs
        self._save(step, Receipt(outputs=earlier | dict.fromkeys(files, "")))
        write_files(self.path, new)
        self._save(step, Receipt(outputs=earlier | {n: file_digest(self.path / n) for n in files}))

    def _has(self, name: str, content: str | bytes) -> bool:
        whole = content.encode() if isinstance(content, str) else content
        return is_in_state(self.path / name, sha256(whole).hexdigest())

    @contextmanager
    def staying_current(self, steps: Iterable[str]) -> Iterator[None]:
        """What is written in the block does not put these steps out of date."""
        receipts = {step: self.receipt(step) for step in steps}
        current = {s: each for s, each in receipts.items() if each.digest and self.is_intact(each)}
        yield
        for step, receipt in current.items():
            inputs = {name: file_digest(self._file(name)) for name in receipt.inputs}
            self.sign(step, receipt.outputs, receipt.model_copy(update={"inputs": inputs}))

    def _keep_edited(self, names: Iterable[str]) -> None:
        """Give another name to each of our files that is no longer as we wrote it."""
        written = self._written(None)
        for name in names:
            path, known = self.path / name, written.get(name, {""})
            if path.is_file() and "" not in known and not has_any_digest(path, known):
                marks = (".edited" if n == 1 else f".edited-{n}" for n in count(1))
                kept = next(p for m in marks if not (p := path.with_stem(path.stem + m)).exists())
                path.rename(kept)
                note(f"{path} had been edited, so it is kept as {kept.name}.")

    def sign(self, step: str, names: Iterable[str], receipt: Receipt) -> None:
        outputs = {name: file_digest(self.path / name) for name in names}
        self._save(step, receipt.model_copy(update={"outputs": outputs}))

    def relative(self, path: Path) -> str:
        return os.path.relpath(located(path).resolve(), self.path.resolve())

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


def our_module_digest(name: str) -> str | None:
    """That of a module of shufflelab; None if there is none of this name."""
    path = _our_file(name)
    return source_digest_now(path) if path else None


def changed_code(packages: dict[str, str], our_modules: dict[str, str]) -> Iterator[str]:
    """Which of these installed packages, and of these modules of shufflelab, have changed."""
    for name, version in packages.items():
        if (now := _version_now(name)) != version:
            yield f"{name} was {version}, and is {now or 'not installed'}"
    if any(our_module_digest(name) != known for name, known in our_modules.items()):
        yield "the code of shufflelab changed"


@cache
def _our_file(name: str) -> Path | None:
    return module_file(name, SOURCE_ROOT)


@cache
def _version_now(package: str) -> str | None:
    return next((each.version for each in metadata.distributions(name=package)), None)

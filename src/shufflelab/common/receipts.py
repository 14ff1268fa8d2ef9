"""Folders that remember which files shufflelab wrote in them, and from what."""

import os
from collections.abc import Collection, Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from shufflelab.common.files import write_json
from shufflelab.common.fingerprint import file_digest, source_digest
from shufflelab.common.outputs import Files, refuse_foreign, write_files
from shufflelab.common.records import Record

RECEIPTS = ".written"


class Receipt(Record):
    """What one step wrote and read. Paths are relative to the folder, and map to digests."""

    digest: str = ""
    """Of the step's settings and code. It is empty if the step must be done again."""
    outputs: dict[str, str] = {}
    inputs: dict[str, str] = {}
    sources: dict[str, str] = {}
    """The user's modules that the step loaded."""
    packages: dict[str, str] = {}
    """The versions of the installed packages that those modules may have used."""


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
            all(_digest_now(self._file(name)) == known for name, known in files)
            and all(source_digest_now(self._file(name)) == known for name, known in sources)
            and are_installed(receipt.packages)
        )

    def check(self, names: Iterable[str]) -> None:
        """Refuse if writing one of these files would replace a file of the user's."""
        written = self._written(None)
        for name in names:
            if name not in written or (self.path / name).is_dir():
                refuse_foreign(self.path / name, self.is_from_first_release, self._overwrite)

    def is_from_first_release(self, file: Path) -> bool:
        """The first release left no receipts, so its files are known by their content."""
        return False

    def replace(self, step: str, files: Files, outdated: Collection[str] = ()) -> None:
        """Write the step's files, and remove those that it wrote before and no longer does."""
        before = self._written(step)
        self.add(step, files)
        unchanged = [name for name in before if before[name] == _digest_now(self.path / name)]
        for name in {*unchanged, *outdated} - files.keys():
            if (self.path / name).parent.resolve().is_relative_to(self.path.resolve()):
                (self.path / name).unlink(missing_ok=True)
        self.sign(step, files, Receipt())

    def add(self, step: str, files: Files) -> None:
        """Write more files for the step, and remove none."""
        self.check(files)
        # Claimed first, so that an interruption leaves no file of ours that looks like the user's.
        self._save(step, Receipt(outputs=self.receipt(step).outputs | dict.fromkeys(files, "")))
        write_files(self.path, files)

    def sign(self, step: str, names: Iterable[str], receipt: Receipt) -> None:
        outputs = {name: file_digest(self.path / name) for name in names}
        self._save(step, receipt.model_copy(update={"outputs": outputs}))

    def relative(self, path: Path) -> str:
        return os.path.relpath(path.resolve(), self.path.resolve())

    def _file(self, name: str) -> Path:
        return Path(os.path.normpath(self.path.resolve() / name))

    def _written(self, whole: str | None) -> dict[str, str]:
        """The outputs of every step, or of the step `whole` and its parts, called WHOLE=PART."""
        steps = [path.stem for path in sorted((self.path / RECEIPTS).glob("*.json"))]
        outputs = [
            self.receipt(step).outputs
            for step in steps
            if whole in (None, step, step.partition("=")[0])
        ]
        return {name: known for each in outputs for name, known in each.items()}

    def _save(self, step: str, receipt: Receipt) -> None:
        write_json(self.path / RECEIPTS / f"{step}.json", receipt.as_json())


def _digest_now(path: Path) -> str | None:
    try:
        state = path.stat()
        return _digest_at(path, state.st_ino, state.st_size, state.st_ctime_ns)
    except OSError:
        return None


@cache
def _digest_at(path: Path, *_state: int) -> str:
    """An archive is the output of one step and the input of several, and is read once."""
    return file_digest(path)


def are_installed(packages: dict[str, str]) -> bool:
    return all(_version_now(name) == version for name, version in packages.items())


@cache
def _version_now(package: str) -> str | None:
    return next((each.version for each in metadata.distributions(name=package)), None)


def source_digest_now(path: Path) -> str | None:
    try:
        return source_digest(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return None

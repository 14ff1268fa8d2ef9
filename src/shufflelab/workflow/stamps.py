"""Stamps: how Snakemake learns that a job is out of date.

Snakemake sees no edit to an imported module and no damage to a file. So each job has a small input
of ours, its stamp, which holds its request. The stamp is rewritten only when the receipt that the
job left behind no longer fits its settings, code, rule or files.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from time import time
from typing import Any, Self

from shufflelab.common.fingerprint import digest, file_digest
from shufflelab.common.receipts import OutputFolder, Receipt
from shufflelab.common.records import Record
from shufflelab.pipeline.requests import Loaded

COMMANDS = "stamps/commands.json"
"""The file in the cache that has each rule's command, for jobs that are done without Snakemake."""


@dataclass(frozen=True)
class Made:
    """What a job has made."""

    files: Mapping[Path, str | bytes | None]
    """The content of each output; None for one that is in place already."""
    loaded: Loaded = field(default_factory=Loaded)
    is_final: bool = True
    """False if the next start should run the job again."""
    faults: Sequence[str] = ()
    """What it could not make. The workflow goes on, and fails at its end."""

    @classmethod
    def within(cls, folder: Path, files: Mapping[str, str | bytes | None], **rest: Any) -> Self:
        return cls({folder / name: content for name, content in files.items()}, **rest)


class Stamp(Record):
    digest: str
    command: str
    folder: Path
    """Where the job writes."""
    step: str
    """The name of its receipt there."""
    inputs: dict[str, list[Path]]
    request: Any
    cache: Path
    overwrite: bool
    time: float
    """When it was written. Snakemake ignores a newer input whose content is the same."""
    recompute: bool
    """Whether runs stored before that time are computed again."""

    def receipt(self) -> Receipt:
        """For the job to take before it reads its inputs, and to sign once it has succeeded."""
        relative = OutputFolder(self.folder).relative
        inputs = {relative(path): file_digest(path) for path in chain(*self.inputs.values())}
        return Receipt(digest=self.digest, command=self.command, inputs=inputs)

    def deliver(self, made: Made, receipt: Receipt, owns_folder: bool = False) -> None:
        """Write a job's outputs, and sign the receipt that it took before it began."""
        folder, loaded = OutputFolder(self.folder, self.overwrite or owns_folder), made.loaded
        outputs = {p.relative_to(self.folder).as_posix(): made.files[p] for p in made.files}
        folder.replace(self.step, outputs)
        used = {folder.relative(path): state for path, (_, state) in loaded.files.items()}
        changes = {
            "digest": receipt.digest if made.is_final and not made.faults else "",
            "inputs": receipt.inputs | used,
            "sources": {folder.relative(p): known for p, (_, known) in loaded.modules.items()},
            "packages": loaded.packages,
            "our_modules": loaded.our_modules,
            "faults": list(made.faults),
        }
        folder.sign(self.step, outputs, receipt.model_copy(update=changes))


@dataclass(frozen=True)
class Job:
    rule: str
    folder: Path
    step: str
    inputs: dict[str, list[Path]]
    """The files that it reads, by their names in the rule."""
    request: Record | None = None
    depends_on: object = None
    """As JSON, whatever else shapes its output: digests of code, versions of libraries."""
    fixed_digest: str = ""
    """Stands for all of these, for a download that is as good from any source."""
    is_made_already: bool = False
    """Another job, which is current, makes the same files."""

    @cached_property
    def digest(self) -> str:
        request = self.request and self.request.model_dump_json()
        # Relative paths, so that the receipts of a result folder hold wherever it is.
        inputs = map(OutputFolder(self.folder).relative, chain(*self.inputs.values()))
        parts = [request, self.depends_on, *inputs]
        return self.fixed_digest or digest(parts)

    @cached_property
    def is_current(self) -> bool:
        return self.is_made_already or not self.first_change()

    def first_change(self) -> str:
        """Why the job is due, in words. Empty if it is not."""
        folder = OutputFolder(self.folder)
        receipt = folder.receipt(self.step)
        if not receipt.digest:
            return next(iter(receipt.faults), "not made yet")
        if receipt.digest != self.digest:
            return "made by other code or settings"
        return next(folder.changes(receipt), "")

    def was_made_by(self, command: str) -> bool:
        """Whether its rule had this command. A download is as good however it was made."""
        is_exempt = self.is_made_already or self.rule.startswith("download")
        return is_exempt or OutputFolder(self.folder).receipt(self.step).command == command

    def has_stamp(self, path: Path, overwrite: bool) -> bool:
        with suppress(OSError, ValueError):
            old = Stamp.model_validate_json(path.read_bytes())
            return (old.digest, old.folder, old.overwrite) == (self.digest, self.folder, overwrite)
        return False

    def stamp(self, command: str, cache: Path, overwrite: bool, recompute: bool = False) -> Stamp:
        return Stamp(
            digest=self.digest,
            command=command,
            folder=self.folder,
            step=self.step,
            inputs=self.inputs,
            request=self.request and self.request.model_dump(mode="json"),
            cache=cache,
            overwrite=overwrite,
            time=time(),
            recompute=recompute,
        )

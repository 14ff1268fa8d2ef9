"""Stamps: how Snakemake learns that a job is out of date.

Snakemake sees no edit to an imported module and no damage to a file. So each job has a small input
of ours, its stamp, which holds its request. The stamp is rewritten only when the receipt that the
job left behind no longer fits its settings, code, rule or files.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from time import time
from typing import Any

from shufflelab.common.files import write_text
from shufflelab.common.fingerprint import digest, file_digest
from shufflelab.common.receipts import OutputFolder, Receipt
from shufflelab.common.records import Record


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
        parts = [request, self.depends_on, *map(str, chain(*self.inputs.values()))]
        return self.fixed_digest or digest(parts)

    @cached_property
    def is_current(self) -> bool:
        folder = OutputFolder(self.folder)
        receipt = folder.receipt(self.step)
        return self.is_made_already or (receipt.digest == self.digest and folder.is_intact(receipt))

    def was_made_by(self, command: str) -> bool:
        """Whether its rule had this command. A download is as good however it was made."""
        is_exempt = self.is_made_already or self.rule.startswith("download")
        return is_exempt or OutputFolder(self.folder).receipt(self.step).command == command

    def has_stamp(self, path: Path, overwrite: bool) -> bool:
        with suppress(OSError, ValueError):
            old = Stamp.model_validate_json(path.read_bytes())
            return (old.digest, old.folder, old.overwrite) == (self.digest, self.folder, overwrite)
        return False

    def write_stamp(
        self, path: Path, command: str, cache: Path, overwrite: bool, recompute: bool
    ) -> None:
        stamp = Stamp(
            digest=self.digest,
            command=command,
            folder=self.folder,
            step=self.step,
            inputs=self.inputs,
            request=self.request,
            cache=cache,
            overwrite=overwrite,
            time=time(),
            recompute=recompute,
        )
        write_text(path, stamp.model_dump_json())

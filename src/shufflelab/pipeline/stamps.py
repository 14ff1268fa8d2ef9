"""Stamps: how Snakemake learns that a job is out of date.

Snakemake sees no edit to an imported module and no damage to a file. So each job has a small input
of ours, its stamp, which holds its request. The stamp is rewritten only when the receipt that the
job left behind no longer fits its settings, code, rule or files.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from time import time
from typing import Any

from shufflelab.common.bundle import BUNDLE
from shufflelab.common.files import write_text
from shufflelab.common.fingerprint import digest, file_digest
from shufflelab.common.receipts import OutputFolder, Receipt
from shufflelab.common.records import Record


class Stamp(Record):
    digest: str
    folder: Path
    """Where the job writes."""
    step: str
    """The name of its receipt there."""
    inputs: list[Path]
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
        inputs = {relative(path): file_digest(path) for path in self.inputs}
        return Receipt(digest=self.digest, inputs=inputs)


@dataclass(frozen=True)
class Job:
    rule: str
    folder: Path
    step: str
    inputs: Sequence[Path] = ()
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
        parts = [_rule_text(self.rule), request, self.depends_on, *map(str, self.inputs)]
        return self.fixed_digest or digest(parts)

    @cached_property
    def is_current(self) -> bool:
        folder = OutputFolder(self.folder)
        receipt = folder.receipt(self.step)
        return self.is_made_already or (receipt.digest == self.digest and folder.is_intact(receipt))

    def has_stamp(self, path: Path, overwrite: bool) -> bool:
        with suppress(OSError, ValueError):
            old = Stamp.model_validate_json(path.read_bytes())
            return (old.digest, old.folder, old.overwrite) == (self.digest, self.folder, overwrite)
        return False

    def write_stamp(self, path: Path, cache: Path, overwrite: bool, recompute: bool) -> None:
        stamp = Stamp(
            digest=self.digest,
            folder=self.folder,
            step=self.step,
            inputs=list(self.inputs),
            request=self.request,
            cache=cache,
            overwrite=overwrite,
            time=time(),
            recompute=recompute,
        )
        write_text(path, stamp.model_dump_json())


@cache
def _rule_text(rule: str) -> list[str]:
    """The words of a rule, without its docstring and comments."""
    files = sorted((BUNDLE / "workflow" / "rules").glob("*.smk"))
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    found = re.search(rf'^rule {rule}:\s*(?:""".*?""")?(.*?)(?=^[^\s#]|\Z)', text, re.M | re.S)
    return re.sub(r"(?m)(^\s*|  )# .*", "", found[1] if found else "").split()

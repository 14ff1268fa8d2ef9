"""What each rule's job is told. A job reads its request, and never the study file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from pydantic import JsonValue

from shufflelab.common.places import located
from shufflelab.common.receipts import changed_code
from shufflelab.common.records import Record, Row
from shufflelab.common.states import ABSENT, is_in_state, source_digest_now

Sources = dict[Path, tuple[str, str]]
"""By path, the name and the digest or state of each of some files."""


class FetchRequest(Record):
    source: str | None
    """A URL or an absolute path; None for the default addresses of the NSF archive."""
    variable: str | None = None
    """The environment variable with the whole URL, if `source` has been stripped of secrets."""
    sha256: str | None = None
    members: str | None = None


class CorpusRequest(Record):
    builder: str
    arguments: dict[str, JsonValue]


class Code(Record):
    """The modules that a run or a metric imports by name, as they were when it was planned."""

    modules: list[str]
    roots: list[Path]
    """The folders from which the user's own modules are imported."""
    digest: str
    reads: dict[str, Path] = {}
    """The files and folders that the study says it reads, by their names there."""


class PlannedRun(Record):
    order: int
    run_id: str
    columns: Row
    settings: dict[str, JsonValue]
    code: int
    """An index into the batch's `code`."""
    corpus: str | None


class Batch(Record):
    kind: str
    timeout: float | None
    cache: Path
    results: Path
    """The study's result folder, whose runs are reused."""
    code: list[Code]
    runs: list[PlannedRun]
    corpora: dict[str, Path] = {}
    """The file of each corpus, by name. The job takes them from its rule."""


class CheckRequest(Record):
    """Every batch runs after a new check, so this holds only what can make one fail."""

    study: dict[str, JsonValue]
    roots: list[Path]
    runs: list[tuple[str | None, dict[str, JsonValue]]]
    """Each run's corpus and settings."""
    study_file: str = ""
    """For messages."""


def change_in_words(name: Path | str, path: Path) -> str:
    return f"{name} changed" if path.exists() else f"{name} is gone"


class Loaded(Record):
    """What a job has used besides the code that was planned, so that a change to it is noticed."""

    modules: Sources = {}
    """By path, the name and the digest of each of their modules."""
    files: Sources = {}
    """The name and the state of each other path that their code read, listed or looked for."""
    packages: dict[str, str] = {}
    """The version of each installed package that was imported beside their code."""
    our_modules: dict[str, str] = {}
    """By name, the digest of each module of shufflelab that planning did not foresee."""

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        whole = cls()
        for part in parts:
            for name, entries in part:
                getattr(whole, name).update(entries)
        return whole

    def is_current(self) -> bool:
        return next(self.changes(), None) is None

    def changes(self) -> Iterator[str]:
        """What is no longer as it was, in words."""
        for path, (_, known) in self.modules.items():
            if source_digest_now(located(path)) != known:
                yield change_in_words(path, located(path))
        for path, (_, known) in self.files.items():
            if is_in_state(located(path), known):
                continue
            if known == ABSENT:
                yield f"{path} is new"
            else:
                yield change_in_words(path, located(path))
        yield from changed_code(self.packages, self.our_modules)


class Outcome(Record):
    """How a run ended."""

    row: Row
    """`status`, `message` and, if the status is ok, the measurements."""
    log: str = ""
    """The learner's warnings and traceback."""
    loaded: Loaded = Loaded()
    is_as_planned: bool = True
    """False if the code was edited after the run was planned."""

    @property
    def is_final(self) -> bool:
        """Whether it is kept. Otherwise the run is tried again at the next start."""
        return self.row["status"] != "error" and self.is_as_planned


class Origin(Record):
    """What a run was made from."""

    key: str
    """As in the run store."""
    code: str
    corpus: str | None


class FinishedBatch(Record):
    """The file that the rule `runs` makes."""

    roots: list[Path]
    runs: list[tuple[int, str, Row, Outcome]]
    """Each run's place in the table, id, axes and outcome."""
    origins: dict[str, Origin] = {}
    """By run id."""


class CollectRequest(Record):
    name: str
    study_file: str
    study: dict[str, JsonValue]
    overrides: list[str]
    report_facts: dict[str, JsonValue]
    metrics: Code
    cache: Path
    recipes: dict[str, str] = {}
    """By the name of each corpus, a digest of how it is built."""
    collecting: str = ""
    """A digest of the code that makes the table of runs."""


class ReportRequest(Record):
    has_index: bool
    """Whether an index of the shipped studies lists this one, or is about to."""

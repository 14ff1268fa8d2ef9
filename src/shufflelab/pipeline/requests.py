"""What each rule's job is told. A job reads its request, and never the study file."""

from pathlib import Path

from pydantic import JsonValue

from shufflelab.common.records import Record, Row


class FetchRequest(Record):
    source: str | None
    """A URL or an absolute path; None for the default addresses of the NSF archive."""
    sha256: str | None = None


class CorpusRequest(Record):
    builder: str
    arguments: dict[str, JsonValue]
    abstracts: list[Path]
    files: list[Path]


class Code(Record):
    """The modules that a run or a metric imports by name, as they were when it was planned."""

    modules: list[str]
    roots: list[Path]
    """The folders from which the user's own modules are imported."""
    digest: str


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
    code: list[Code]
    runs: list[PlannedRun]


class CheckRequest(Record):
    """Every batch runs after a new check, so this holds only what can make one fail."""

    study: dict[str, JsonValue]
    cache: Path
    roots: list[Path]
    runs: list[tuple[str | None, dict[str, JsonValue]]]
    """Each run's corpus and settings."""


class Outcome(Record):
    """How a run ended."""

    row: Row
    """`status`, `message` and, if the status is ok, the measurements."""
    log: str = ""
    """The learner's warnings and traceback."""
    sources: dict[str, tuple[str, str]] = {}
    """By path, the name and the digest of each of the user's modules that the worker loaded."""
    packages: dict[str, str] = {}
    """For a learner of the user's, the version of each installed package that was loaded."""
    is_as_planned: bool = True
    """False if the code was edited after the run was planned."""

    @property
    def is_final(self) -> bool:
        """Whether it is kept. Otherwise the run is tried again at the next start."""
        return self.row["status"] != "error" and self.is_as_planned


class FinishedBatch(Record):
    """The file that the rule `runs` makes."""

    roots: list[Path]
    runs: list[tuple[int, str, Row, Outcome]]
    """Each run's place in the table, id, axes and outcome."""


class CollectRequest(Record):
    name: str
    study_file: str
    study: dict[str, JsonValue]
    overrides: list[str]
    report_facts: dict[str, JsonValue]
    metrics: Code
    cache: Path
    batches: list[Path]
    corpora: list[str]


class ReportRequest(Record):
    has_index: bool
    """Whether an index of the shipped studies lists this one, or is about to."""

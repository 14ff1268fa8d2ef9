"""A run, which is one row of a result table, and the data that it needs."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field, JsonValue

from shufflelab.common.fingerprint import digest
from shufflelab.common.records import Record, Row


@dataclass(frozen=True)
class Download:
    """A data file at a URL, which must have this SHA-256."""

    url: str = field(repr=False)
    """It may hold a password, so no name is made from it."""
    sha256: str
    members: str | None = field(default=None, repr=False)
    """For a zip file: a glob of the files to keep. The SHA-256 is then that of their content."""


@dataclass(frozen=True)
class Recipe:
    """How to build a corpus: `builder(sources, **arguments)`, as in `shufflelab.data.corpus`."""

    builder: str
    arguments: dict[str, JsonValue] = field(default_factory=dict)
    years: tuple[int, ...] = ()
    """The years of NSF abstracts among the sources."""
    files: tuple[Path | Download, ...] = ()
    name: str = "corpus"
    """A few words that tell a reader of the cache which corpus this is."""


class RunSettings(Record):
    """All that a run depends on besides its corpus. Equal settings share a stored result."""

    reads: list[str] = Field(default=[], exclude=True)
    """Files and folders that the learner reads unseen. They are no part of the run's id."""

    def identity(self) -> JsonValue:
        """What the run's id is made from. Ids are stored data, so this must never change."""
        return self.as_json()


@dataclass(frozen=True)
class Run:
    """One row of a result table, before it is computed."""

    columns: Row
    """What tells this row from the others: `repeat` and the axes."""
    settings: RunSettings
    modules: tuple[str, ...] = ()
    """Modules that the run imports by name, such as its learner's."""
    recipe: Recipe | None = None
    cost: float = 0.1
    """Roughly the seconds that it takes, to size batches."""
    group: str = ""
    """Runs of a group share their data, and one learner's stay in one batch."""

    def id_in(self, kind: str) -> str:
        """The `run_id` column, in a study of this kind."""
        return digest([kind, self.columns, self.settings.identity()])[:12]

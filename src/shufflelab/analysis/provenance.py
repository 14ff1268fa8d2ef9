"""`provenance.json` as a typed record: how a result folder was made, and the study that it ran.

Planning imports this module, so it stays light.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, ConfigDict

from shufflelab.entries.claims import StatedClaim
from shufflelab.entries.figures import Figures
from shufflelab.entries.metrics import Metric
from shufflelab.entries.tables import TableOptions

FILE = "provenance.json"
FOLDER_FORMAT = 3
"""The version of the result folders that this release writes."""
SHIPPED = "shipped:"
"""Stands before the name of a shipped study, in place of a path to its file."""


class _Stored(BaseModel):
    """The keys that reports read are fields. The others, such as a kind's own, are kept too."""

    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    def as_json(self) -> dict[str, Any]:
        """Just the keys that were stored."""
        return self.model_dump(mode="json", exclude_unset=True)

    def changed(self, **keys: Any) -> Self:
        return self.model_copy(update=keys)

    def other(self, key: str) -> Any:
        """The value of a key that is no field, or None."""
        return (self.model_extra or {}).get(key)


class StoredLearner(_Stored):
    name: str
    id: str | None = None
    params: dict[str, Any] = {}
    grid: dict[str, Any] = {}
    tune: dict[str, Any] = {}

    @property
    def label(self) -> str:
        """What the runs call it."""
        return self.id or self.name


class StoredCorpus(_Stored):
    kind: str
    name: str | None = None
    credit: str | None = None
    file: Any = None
    test_file: Any = None
    time_column: str | None = None
    folds: int | None = None
    split_copies: bool = False

    @property
    def label(self) -> str:
        """What the runs call it."""
        if self.name or self.file is None:
            return self.name or self.kind
        if isinstance(self.file, list):
            return f"{len(self.file)} files"
        is_remote = isinstance(self.file, dict)
        path = unquote(urlsplit(self.file["url"]).path) if is_remote else self.file
        return PurePosixPath(path).stem

    @property
    def is_labelled(self) -> bool:
        """Whether its strings are the user's, and not drawn afresh in each repeat."""
        return self.kind == "labelled"

    @property
    def has_fixed_test_set(self) -> bool:
        """Whether every repeat is tested on the same strings."""
        return bool(self.test_file or (self.time_column and not self.folds))


class StoredGrid(_Stored):
    corpus: list[StoredCorpus] | None = None


class StoredStudy(_Stored):
    """A study file, with its defaults filled in. A kind of study may lack most of these keys."""

    version: int = 1
    kind: str
    description: str = ""
    seed: int = 0
    repeats: int = 1
    fixed_test_repeats: int | None = None
    corpus: StoredCorpus | None = None
    grid: StoredGrid = StoredGrid()
    grids: dict[str, StoredGrid] = {}
    learners: list[StoredLearner] = []
    baseline: str | None = None
    metrics: list[Metric] = []
    claims: list[StatedClaim] = []
    tables: dict[str, TableOptions] = {}
    figures: Figures = Figures()

    def corpora(self) -> Iterator[StoredCorpus]:
        """Each that it names, in any grid."""
        if self.corpus:
            yield self.corpus
        for grid in (self.grid, *self.grids.values()):
            yield from grid.corpus or ()

    def corpus_at(self, grid: str, label: str) -> StoredCorpus:
        """The corpus of the runs with these cells in the columns `grid` and `corpus`."""
        listed = self.grids.get(grid, self.grid).corpus or self.grid.corpus or [*self.corpora()]
        return next((corpus for corpus in listed if corpus.label == label), listed[0])


class DataFile(_Stored):
    name: str
    sha256: str


class NsfYear(_Stored):
    year: int
    sha256_a_to_h: str
    matches_known_digest: bool


class BuiltCorpus(_Stored):
    """A corpus as the runs read it."""

    builder: str
    arguments: dict[str, Any]
    digest: str
    files: list[DataFile]
    nsf_years: list[NsfYear]
    statistics: list[dict[str, Any]]


class Machine(_Stored):
    name: str
    cores: int | None


class Notes(_Stored):
    """What planning found out for the reports. A kind of study may add its own."""

    axes: dict[str, list[str]] = {}
    """For each grid, the axes that have several values. The only grid of a study is called ""."""
    corpora: dict[str, str] = {}
    """Each corpus in words, by its label."""
    corpora_by_grid: dict[str, dict[str, str]] = {}
    """The same for each grid, as two grids may give one label to different corpora."""
    overlay: list[dict[str, Any]] = []
    styles: dict[str, dict[str, str]] = {}
    """The settings in each style file that a figure names."""


class Provenance(_Stored):
    """docs/formats.md describes each key."""

    format: int
    name: str
    study_file: str
    overrides: list[str] = []
    study: StoredStudy
    commit: str | None
    packages: dict[str, str]
    installed: dict[str, str] = {}
    code: dict[str, str] | None = None
    """None if the release that made the folder kept no copies of the user's modules."""
    files_read: dict[str, str] = {}
    folders_listed: list[str] = []
    created: str
    machine: Machine
    cache: str | None = None
    corpora: dict[str, BuiltCorpus]
    warnings: list[str]
    errors: int = 0
    notes: Notes
    axis_columns: list[str]
    text_columns: list[str]

    @property
    def shipped_name(self) -> str | None:
        """The shipped study that was run, whatever the folder is called. None for a user's."""
        is_shipped = self.study_file.startswith(SHIPPED)
        return self.study_file.removeprefix(SHIPPED) if is_shipped else None

    @property
    def data_files(self) -> list[DataFile]:
        return [file for corpus in self.corpora.values() for file in corpus.files]

    @property
    def nsf_years(self) -> list[NsfYear]:
        return [year for corpus in self.corpora.values() for year in corpus.nsf_years]

"""The user's own labelled strings. No target is planted."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    JsonValue,
    Tag,
    model_validator,
)

from shufflelab.common.errors import InputError
from shufflelab.common.folders import class_files
from shufflelab.common.sections import Encoding, Section, as_list, existing_file
from shufflelab.experiments.learners.corpora.base import CorpusSection
from shufflelab.pipeline.runs import Download, Recipe

_FILES = ("file", "negatives", "test_file", "test_negatives")
# The other keys say how to read the files.
_NOT_LAYOUT = {"kind", "name", "credit", "positive", "folds", "distinct", "split_copies", *_FILES}
_SCHEMES = ("https://", "http://")


def _position_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _label_as_text(value: Any) -> Any:
    # YAML reads yes, true and on as one value, so only quotes can tell them apart.
    return str(value) if type(value) in (int, float) else value


def _local(path: str) -> str:
    if path.lower().startswith(_SCHEMES):
        raise ValueError("a URL needs the file's SHA-256; write {url: ADDRESS, sha256: DIGEST}")
    return path


class RemoteFile(Section):
    """A file to download once. It is refused unless it has this SHA-256."""

    url: str
    sha256: str

    @property
    def name(self) -> str:
        return PurePosixPath(unquote(urlsplit(self.url).path)).name

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if not self.url.lower().startswith(_SCHEMES) or self.name in ("", ".."):
            raise ValueError("url must begin with https:// or http://, and end in a file's name")
        if len(self.sha256) != 64 or set(self.sha256.lower()) - set("0123456789abcdef"):
            raise ValueError("sha256 must be 64 hexadecimal digits, as sha256sum prints them")
        return self


def _shape(value: Any) -> str:
    return "remote" if isinstance(value, dict | RemoteFile) else "local"


def _count(value: Any) -> str:
    return "several" if isinstance(value, list) else "one"


Column = Annotated[
    str, Field(min_length=1), BeforeValidator(_position_as_text, json_schema_input_type=str | int)
]
Label = Annotated[str, BeforeValidator(_label_as_text, json_schema_input_type=str | float)]
Columns = Annotated[
    Annotated[Column, Tag("one")] | Annotated[list[Column], Tag("several")], Discriminator(_count)
]
DataFile = Annotated[
    Annotated[str, AfterValidator(_local), Tag("local")] | Annotated[RemoteFile, Tag("remote")],
    Discriminator(_shape),
]
DataFiles = Annotated[
    Annotated[DataFile, Tag("one")]
    | Annotated[list[DataFile], Field(min_length=1), Tag("several")],
    Discriminator(_count),
]
Labels = Annotated[
    Annotated[Label, Tag("one")] | Annotated[list[Label], Tag("several")], Discriminator(_count)
]


class LabelledCorpus(CorpusSection):
    """Any file that `shufflelab learn` reads. The keys are named like its flags."""

    kind: Literal["labelled"]
    file: DataFiles
    """A labelled file. Or a folder or list of files, each a class that is named like it."""
    negatives: DataFile | None = None
    """The negative strings, if `file` holds only the positive ones."""
    test_file: DataFiles | None = None
    """A fixed test set. Without it, each repeat holds out part of the strings."""
    test_negatives: DataFile | None = None
    folds: Annotated[int, Field(ge=2)] | None = None
    """Cross-validate: repeat r tests on fold r, and every `folds` repeats reshuffle."""
    distinct: bool = False
    """Keep one copy of each string, so that no test string was seen in training."""
    split_copies: bool = False
    """Let copies of a string fall on both sides of a split, for data where they are real draws."""
    group_column: Column | None = None
    """Strings with the same value here, such as a patient's, stay on one side of every split."""
    time_column: Column | None = None
    """Train on the earlier strings, and test on the later ones."""
    credit: str | None = None
    """Who made the data, for reports."""
    positive: Label | None = None
    format: str | None = None
    string_column: Column | None = None
    step_columns: Annotated[str, Field(min_length=3)] | None = None
    """FIRST:LAST, in a table with a column for each step."""
    label_column: Column | None = None
    case_column: Column | None = None
    event_column: Column | None = None
    order_column: Columns | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    token_separator: Annotated[str, Field(min_length=1)] | None = None
    upper_case: bool = False
    encoding: Encoding = "utf-8-sig"
    sheet: Column | None = None
    strip: bool | None = None
    lists: bool | None = None
    quotes: bool | None = None
    """With false, a quote in a table is a character like any other."""
    keep_label: Labels | None = None
    """Labels that are classes, though they look like marks for a missing value."""
    empty_lines: bool | None = None
    """In plain text, whether an empty line is the empty string."""
    lifecycle: Annotated[str, Field(min_length=1)] | None = None
    """In an event log, keep only the events with this lifecycle:transition, or `all`."""
    splitter = "labelled"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.test_negatives and not self.test_file:
            raise ValueError("test_negatives needs test_file, with the positive test strings")
        if self.folds and self.test_file:
            raise ValueError("folds and test_file each say what to test on; remove one")
        if self.time_column and self.test_file:
            raise ValueError("time_column and test_file each say what to test on; remove one")
        if self.case_column and not self.event_column:
            raise ValueError("an event log needs both case_column and event_column")
        return self

    @property
    def label(self) -> str:
        return self.name or _file_name(self.file).stem

    def describe(self) -> str:
        test = f"in {self.folds} folds" if self.folds else "split at random"
        if self.test_file:
            test = f"tested on {_file_name(self.test_file)}"
        elif self.time_column:
            test = f"tested on the later strings by {self.time_column}"
        source = f"labelled strings of {_file_name(self.file)}"
        if self.credit:
            source = f"{self.label} ({self.credit})"
        parts = [
            source,
            "without repeated strings" if self.distinct else "",
            self.group_column and f"grouped by {self.group_column}",
            test,
        ]
        return ", ".join(filter(None, parts))

    def settings(self, alphabet: str, n: int) -> dict[str, JsonValue]:
        return {"folds": self.folds} if self.folds else {}

    def files(self) -> dict[str, Any]:
        """The keys that name files, where they are set."""
        return {key: getattr(self, key) for key in _FILES if getattr(self, key) is not None}

    def layout(self) -> dict[str, Any]:
        """The keys that say how to read the files."""
        return self.model_dump(exclude=_NOT_LAYOUT, exclude_none=True)

    def recipe(self, alphabet: str, folder: Path) -> Recipe:
        roles, files, layout = [], [], self.layout()
        for key, given in self.files().items():
            if isinstance(given, str) and (path := folder / Path(given).expanduser()).is_dir():
                given = [str(file.absolute()) for file in class_files(path)]
            for file in as_list(given):
                roles.append(f"{key}/" if isinstance(given, list) else key)
                files.append(_source(file, folder))
        if {"negatives/", "test_negatives/"} & set(roles):
            raise InputError("corpus: the negatives must be one file, not a folder.")
        arguments: dict[str, Any] = {"roles": roles, "positive": self.positive, "layout": layout}
        arguments |= {key: True for key in ("distinct", "split_copies") if getattr(self, key)}
        if self.group_column and not self.test_file:
            arguments["folds"] = self.folds or 2
        return Recipe(
            "shufflelab.data.labelled_corpus:labelled_strings",
            arguments,
            files=tuple(files),
            name=f"labelled-{_file_name(self.file).stem}",
        )


def _file_name(file: str | RemoteFile | list[str | RemoteFile]) -> Path:
    if isinstance(file, list):
        return Path(f"{len(file)} files")
    return Path(file.name if isinstance(file, RemoteFile) else Path(file).name)


def _source(file: str | RemoteFile, folder: Path) -> Path | Download:
    if isinstance(file, RemoteFile):
        return Download(file.url, file.sha256.lower())
    return existing_file(file, folder)

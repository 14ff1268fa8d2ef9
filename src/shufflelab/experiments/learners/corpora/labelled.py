"""The user's own labelled strings, split at random in each repeat. No target is planted."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from shufflelab.common.sections import Encoding, existing_file
from shufflelab.experiments.learners.corpora.base import CorpusSection
from shufflelab.pipeline.runs import Recipe

_FILES = ("file", "negatives", "test_file", "test_negatives")


def _position_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _label_as_text(value: Any) -> Any:
    # YAML reads yes, true and on as one value, so only quotes can tell them apart.
    return str(value) if type(value) in (int, float) else value


Column = Annotated[str, Field(min_length=1), BeforeValidator(_position_as_text)]


class LabelledCorpus(CorpusSection):
    """Any file that `shufflelab learn` reads. The keys are named like its flags."""

    kind: Literal["labelled"]
    file: str
    negatives: str | None = None
    """The negative strings, if `file` holds only the positive ones."""
    test_file: str | None = None
    """A fixed test set. Without it, each repeat holds out part of the strings."""
    test_negatives: str | None = None
    positive: Annotated[str, BeforeValidator(_label_as_text)] | None = None
    format: Literal["table", "abbadingo", "fasta", "lines"] | None = None
    string_column: Column | None = None
    label_column: Column | None = None
    case_column: Column | None = None
    event_column: Column | None = None
    order_column: Column | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    token_separator: Annotated[str, Field(min_length=1)] | None = None
    upper_case: bool = False
    encoding: Encoding = "utf-8-sig"
    splitter = "labelled"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.test_negatives and not self.test_file:
            raise ValueError("test_negatives needs test_file, with the positive test strings")
        if (self.case_column or self.event_column or self.order_column) and not (
            self.case_column and self.event_column
        ):
            raise ValueError("an event log needs both case_column and event_column")
        return self

    @property
    def label(self) -> str:
        return self.name or Path(self.file).stem

    def describe(self) -> str:
        test = f"tested on {Path(self.test_file).name}" if self.test_file else "split at random"
        return f"labelled strings of {Path(self.file).name}, {test}"

    def recipe(self, alphabet: str, folder: Path) -> Recipe:
        roles = [role for role in _FILES if getattr(self, role) is not None]
        layout = self.model_dump(exclude={"kind", "name", "positive", *_FILES}, exclude_none=True)
        return Recipe(
            "shufflelab.data.formats.corpus:labelled_strings",
            {"roles": [*roles], "positive": self.positive, "layout": layout},
            files=tuple(existing_file(getattr(self, role), folder) for role in roles),
            name=f"labelled-{Path(self.file).stem}",
        )

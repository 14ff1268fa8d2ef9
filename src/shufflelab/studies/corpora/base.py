"""What a study of learners needs to know of a corpus."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from shufflelab.common.errors import InputError
from shufflelab.studies.schema import Recipe, Section


def _distinct_symbols(alphabet: str) -> str:
    symbol, count = Counter(alphabet).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{symbol!r} is in the alphabet twice; write each symbol once, as in abcd")
    return alphabet


def _known_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp1252") from None
    return encoding


Alphabet = Annotated[str, Field(min_length=1), AfterValidator(_distinct_symbols)]
Encoding = Annotated[str, AfterValidator(_known_encoding)]


class CorpusSection(Section):
    kind: str
    name: str | None = None
    """What tables call it, where a grid has several corpora."""

    splitter: ClassVar[str]
    """The module in `shufflelab.running.splits` that draws its training and test sets."""

    @property
    def label(self) -> str:
        return self.name or self.kind

    def describe(self) -> str:
        """A few words for figures and reports."""
        raise NotImplementedError

    def recipe(self, alphabet: str, folder: Path) -> Recipe | None:
        """How to build it, unless its strings are drawn afresh in each run."""
        return None

    def settings(self, alphabet: str, n: int) -> dict[str, Any]:
        """What the splitter needs besides the built corpus. Refuses axes that do not fit it."""
        return {}


class PlantedCorpus(CorpusSection):
    """Unlabelled strings, on which the study plants a target."""

    alphabet: Alphabet = "abcdefgh"


def existing_file(name: str, folder: Path) -> Path:
    path = folder / Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"there is no file {path}. Paths are relative to the study file.")
    return path

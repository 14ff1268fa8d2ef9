"""What a study of learners needs to know of a corpus."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field, JsonValue

from shufflelab.analysis.provenance import StoredCorpus
from shufflelab.common.sections import Section
from shufflelab.experiments.learners.targets import RegularTarget
from shufflelab.pipeline.runs import Recipe


def _distinct_symbols(alphabet: str) -> str:
    symbol, count = Counter(alphabet).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{symbol!r} is in the alphabet twice; write each symbol once, as in abcd")
    return alphabet


Alphabet = Annotated[str, Field(min_length=1), AfterValidator(_distinct_symbols)]
TARGET_AXES = ("target_length", "target_kind", "target")


def alphabet_text(symbols: Sequence[str]) -> str:
    """The column `alphabet`. Only an automaton's symbols can be words."""
    return ("" if all(len(symbol) == 1 for symbol in symbols) else " ").join(symbols)


class CorpusSection(Section):
    kind: str
    name: str | None = None
    """What tables call it, where a grid has several corpora."""

    splitter: ClassVar[str]
    """The name of the module in `splits` that draws its training and test sets."""
    is_endless: ClassVar[bool] = False
    """Whether it generates as many strings as are asked for, so that no share of them exists."""

    @property
    def label(self) -> str:
        return self.name or self.kind

    @property
    def has_fixed_test_set(self) -> bool:
        """Whether every repeat is tested on the same strings."""
        return StoredCorpus.model_validate(vars(self)).has_fixed_test_set

    def describe(self) -> str:
        """A few words for figures and reports."""
        raise NotImplementedError

    def why_not(self, axis: str) -> str:
        """Why a grid on this corpus cannot have the axis. Empty if it can."""
        is_planted_only = axis in ("n", "test_n", "alphabet", "alphabet_size", *TARGET_AXES)
        return "labelled strings are used as they are" if is_planted_only else ""

    def recipe(self, alphabet: str, folder: Path) -> Recipe | None:
        """How to build it, unless its strings are drawn afresh in each run."""
        return None

    def settings(self, alphabet: str, n: int) -> dict[str, JsonValue]:
        """What the splitter needs besides the built corpus. Refuses axes that do not fit it."""
        return {}


class PlantedCorpus(CorpusSection):
    """Unlabelled strings, on which the study plants a target."""

    alphabet: Alphabet = "abcdefgh"

    def why_not(self, axis: str) -> str:
        return ""

    def own_symbols(self, folder: Path) -> Sequence[str]:
        """Those of its strings, unless the grid has the axis `alphabet`."""
        return self.alphabet

    def own_target(self) -> RegularTarget | None:
        """The target, if the corpus brings one. Else the grid sets it."""
        return None

    def balanced_settings(self, source: dict[str, JsonValue]) -> dict[str, JsonValue]:
        """The fields of `Point` that ask for half of each class, given those of `settings`."""
        return {"balanced": True}

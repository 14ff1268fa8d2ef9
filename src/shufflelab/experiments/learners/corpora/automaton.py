"""Uniform strings that the user's automaton labels."""

from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.common.sections import existing_file
from shufflelab.common.sheets import read_text
from shufflelab.experiments.learners.corpora.base import TARGET_AXES, Alphabet
from shufflelab.experiments.learners.corpora.drawn import UniformCorpus
from shufflelab.pipeline.runs import Recipe


class AutomatonCorpus(UniformCorpus):
    """The target is a deterministic automaton, and every symbol is equally likely."""

    kind: Literal["automaton"]  # type: ignore[assignment]
    file: str
    """AT&T text or Graphviz DOT."""
    balanced: bool = False
    """Draw equally many strings of each label, uniformly within each length and label."""
    alphabet: Alphabet | None = None  # type: ignore[assignment]
    """Some of the automaton's symbols. By default all."""
    splitter = "automaton"

    @property
    def label(self) -> str:
        return self.name or Path(self.file).stem

    def describe(self) -> str:
        strings = self._described("balanced strings" if self.balanced else "uniform strings")
        return f"{strings}, labelled by the automaton {Path(self.file).name}"

    def why_not(self, axis: str) -> str:
        return "the automaton is the target" if axis in TARGET_AXES else ""

    def own_alphabet(self, folder: Path) -> str:
        return self.alphabet or _as_text(self._symbols(folder))

    def own_target(self, folder: Path) -> Row:
        return {"target_kind": "given", "target": Path(self.file).name}

    def settings(self, alphabet: str, n: int) -> dict[str, Any]:
        lengths = super().settings(alphabet, n)["lengths"]
        return {"lengths": lengths, "balanced": self.balanced}

    def recipe(self, alphabet: str, folder: Path) -> Recipe:
        known = self._symbols(folder)
        symbols = known if alphabet == _as_text(known) else tuple(alphabet)
        for symbol in sorted(set(symbols) - set(known)):
            raise InputError(
                f"alphabet: {self.file} has no move on {symbol!r}. Add some, or leave it out."
            )
        return Recipe(
            "shufflelab.data.automaton_corpus:own_automaton",
            {"symbols": list(symbols)},
            files=(existing_file(self.file, folder),),
            name=f"automaton-{Path(self.file).stem}",
        )

    def _symbols(self, folder: Path) -> tuple[str, ...]:
        path = existing_file(self.file, folder)
        return _symbols_in(read_text(path, option="its encoding to UTF-8"), path)


@lru_cache(maxsize=8)
def _symbols_in(text: str, path: Path) -> tuple[str, ...]:
    # Slow to load, and other studies are planned without it.
    from shufflelab.language.automaton import Automaton

    if not (symbols := Automaton.parse(text, str(path)).alphabet):
        raise InputError(f"{path} has no moves, so there are no symbols to make strings of.")
    return symbols


def _as_text(symbols: tuple[str, ...]) -> str:
    return ("" if all(len(symbol) == 1 for symbol in symbols) else " ").join(symbols)

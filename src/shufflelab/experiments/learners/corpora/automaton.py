"""Uniform strings that the user's automaton labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import JsonValue

from shufflelab.common.sections import existing_file
from shufflelab.experiments.learners.corpora.base import TARGET_AXES, Alphabet, alphabet_text
from shufflelab.experiments.learners.corpora.drawn import UniformCorpus
from shufflelab.experiments.learners.targets import RegularTarget, automaton_in, check_moves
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

    def own_symbols(self, folder: Path) -> Sequence[str]:
        return self.alphabet or automaton_in(self.file, folder).alphabet

    def own_target(self) -> RegularTarget:
        return RegularTarget(automaton=self.file)

    def balanced_settings(self, source: dict[str, JsonValue]) -> dict[str, JsonValue]:
        return {"source": source | {"balanced": True}}

    def settings(self, alphabet: str, n: int) -> dict[str, Any]:
        lengths = super().settings(alphabet, n)["lengths"]
        return {"lengths": lengths, "balanced": self.balanced}

    def recipe(self, alphabet: str, folder: Path) -> Recipe:
        known = automaton_in(self.file, folder).alphabet
        # The text of the first symbols need not spell them, since they may be words.
        starts = (known[:size] for size in range(1, min(len(known), len(alphabet)) + 1))
        symbols = next((s for s in starts if alphabet_text(s) == alphabet), tuple(alphabet))
        check_moves(self.file, symbols, folder)
        return Recipe(
            "shufflelab.data.automaton_corpus:own_automaton",
            {"symbols": list(symbols)},
            files=(existing_file(self.file, folder),),
            name=f"automaton-{Path(self.file).stem}",
        )

"""Targets that a study gives as a regular expression or as an automaton file.

`shufflelab.language` is slow to load, and other studies are planned without it.
"""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, JsonValue, model_validator

from shufflelab.common.errors import InputError
from shufflelab.common.sections import Section, existing_file
from shufflelab.common.sheets import read_text
from shufflelab.pipeline.runs import Recipe

if TYPE_CHECKING:
    from shufflelab.language.automaton import Automaton

_BUILDERS = "shufflelab.data.automaton_corpus"
_EXAMPLES = 5
_LONGEST_NAME = 60


class RegularTarget(Section):
    """A regular language. Its strings are the positive ones."""

    regex: Annotated[str, Field(min_length=1, max_length=10_000)] | None = None
    """It must match the whole string."""
    automaton: str | None = None
    """A file of AT&T text or Graphviz DOT."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.regex) == bool(self.automaton):
            raise ValueError('write either {regex: ".*ab.*"} or {automaton: FILE}')
        return self

    def __str__(self) -> str:
        """Its cell in the column `target`. The slashes tell an expression from a pattern."""
        return Path(self.automaton).name if self.automaton else f"/{self.regex}/"

    def settings(self) -> dict[str, JsonValue]:
        """The fields of `Point` by which a run finds it."""
        return {"target_in_corpus": True} if self.automaton else {"target_regex": self.regex}

    def read(self, alphabet: str, folder: Path) -> "Automaton":
        """A file's automaton has the file's symbols, and an expression's has the alphabet."""
        if self.automaton:
            return automaton_in(self.automaton, folder)
        from shufflelab.language.regex_automaton import automaton_of_regex

        try:
            return automaton_of_regex(self.regex, alphabet)
        except InputError as error:
            name = str(self) if len(str(self)) <= _LONGEST_NAME else f"{self!s:.{_LONGEST_NAME}}…"
            raise InputError(f"grid.target: {name} {error}") from None

    def added_to(self, text: Recipe | None, alphabet: str, folder: Path) -> Recipe | None:
        """The corpus's recipe with the automaton's file, so that a change to that is noticed."""
        if not self.automaton:
            return text
        check_moves(self.automaton, tuple(alphabet), folder)
        file = existing_file(self.automaton, folder)
        if text is None:
            name = f"automaton-{file.stem}"
            return Recipe(f"{_BUILDERS}:target", {"alphabet": alphabet}, files=(file,), name=name)
        return replace(
            text,
            builder=f"{_BUILDERS}:text_and_target",
            arguments=text.arguments | {"text": text.builder.partition(":")[2]},
            files=(*text.files, file),
            name=f"{text.name}-{file.stem}",
        )

    def examples(self, alphabet: str, folder: Path) -> dict[str, Any]:
        """How it was read, for the study's page."""
        from shufflelab.language.examples import shortest_strings

        automaton = self.read(alphabet, folder)
        return {
            "name": str(self),
            "alphabet": list(automaton.alphabet),
            "accepted": list(map(list, shortest_strings(automaton, _EXAMPLES))),
            "rejected": list(map(list, shortest_strings(automaton, _EXAMPLES, accepted=False))),
        }


def automaton_in(file: str, folder: Path) -> "Automaton":
    path = existing_file(file, folder)
    return _parsed(read_text(path, option="its encoding to UTF-8"), path)


def check_moves(file: str, symbols: tuple[str, ...], folder: Path) -> None:
    """A symbol that the automaton never names would make nearly every string negative."""
    if unknown := set(symbols) - automaton_in(file, folder).symbols:
        raise InputError(
            f"alphabet: {file} has no move on {min(unknown)!r}. Add some, or leave it out."
        )


@lru_cache(maxsize=8)
def _parsed(text: str, path: Path) -> "Automaton":
    from shufflelab.language.automaton import Automaton

    automaton = Automaton.parse(text, str(path))
    if not automaton.alphabet:
        raise InputError(f"{path} has no moves, so there are no symbols to make strings of.")
    return automaton

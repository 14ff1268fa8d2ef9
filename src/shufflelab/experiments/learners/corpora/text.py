"""Corpora cut from running text."""

from pathlib import Path
from string import ascii_lowercase
from typing import Any, Literal, Self

from pydantic import JsonValue, model_validator

from shufflelab.common.bundle import PACKAGE
from shufflelab.common.errors import InputError
from shufflelab.common.sections import Axis, Encoding, Section, Year, existing_file
from shufflelab.experiments.learners.corpora.base import PlantedCorpus
from shufflelab.pipeline.runs import Recipe


class NsfYears(Section):
    train_years: Axis[Year] = [1993]
    test_years: Axis[Year] = [1992]

    @model_validator(mode="after")
    def _apart(self) -> Self:
        if shared := set(self.train_years) & set(self.test_years):
            raise ValueError(f"{min(shared)} is in train_years and test_years; keep it in one")
        return self


class NsfCorpus(NsfYears, PlantedCorpus):
    """The NSF Research Award Abstracts."""

    kind: Literal["nsf"]
    strings: Literal["windows", "starts"] = "windows"
    """Cut the joined abstracts into windows of n letters, or take the first n of each abstract."""
    splitter = "text"

    def describe(self) -> str:
        train, test = (", ".join(map(str, years)) for years in (self.train_years, self.test_years))
        what = "starts of NSF abstracts" if self.strings == "starts" else "NSF abstracts"
        return f"{what}, trained on {train} and tested on {test}"

    def settings(self, alphabet: str, n: int) -> dict[str, JsonValue]:
        return {"strings": "starts"} if self.strings == "starts" else {}

    def recipe(self, alphabet: str, folder: Path) -> Recipe:
        if alphabet != alphabet.lower():
            raise InputError(f"alphabet: abstracts are lower-cased; write {alphabet.lower()!r}.")
        train, test = sorted(self.train_years), sorted(self.test_years)
        is_starts = self.strings == "starts"
        name = "-".join(map(str, ["nsf-starts" if is_starts else "nsf", *train, *test, alphabet]))
        builder = f"shufflelab.data.corpus:{'nsf_abstracts' if is_starts else 'nsf_text'}"
        arguments: dict[str, Any] = {"train_years": train, "test_years": test, "alphabet": alphabet}
        return Recipe(builder, arguments, years=(*train, *test), name=name)


class BuiltinCorpus(PlantedCorpus):
    """Synthetic text from a Markov chain measured on the NSF abstracts."""

    kind: Literal["builtin"]
    splitter = "text"

    def describe(self) -> str:
        return "synthetic corpus (a Markov chain over letters), not the NSF abstracts"

    def recipe(self, alphabet: str, folder: Path) -> Recipe:
        if not set(alphabet) <= set(ascii_lowercase):
            raise InputError(
                f"alphabet: the built-in corpus has only the letters a to z, not {alphabet!r}. "
                "List letters, as in abcd, or use a corpus of kind uniform."
            )
        counts = PACKAGE / "data" / "letter_pairs.json"
        builder = "shufflelab.data.builtin:builtin_text"
        return Recipe(builder, {"alphabet": alphabet}, files=(counts,), name=f"builtin-{alphabet}")


class TextCorpus(PlantedCorpus):
    """Your own text files. Without `test_files`, the second half of the text is the test text."""

    kind: Literal["text"]
    train_files: Axis[str]
    test_files: Axis[str] | None = None
    encoding: Encoding = "utf-8-sig"
    splitter = "text"

    def describe(self) -> str:
        first, *others = (Path(name).name for name in self.train_files)
        return f"text of {first}" + (f" and {len(others)} more" if others else "")

    def recipe(self, alphabet: str, folder: Path) -> Recipe:
        names = [*self.train_files, *(self.test_files or [])]
        return Recipe(
            "shufflelab.data.corpus:own_text",
            {"train_files": len(self.train_files), "alphabet": alphabet, "encoding": self.encoding},
            files=tuple(existing_file(name, folder) for name in names),
            name=f"text-{Path(names[0]).stem}-{alphabet}",
        )

"""Corpora drawn afresh in each run from a distribution."""

from math import fsum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from shufflelab.common.errors import InputError, suggestion
from shufflelab.experiments.learners.corpora.base import PlantedCorpus

_SUM_TOLERANCE = 1e-4
_KINDS_IN_WORDS = {"iid": "i.i.d.", "markov": "Markov"}
_LENGTH_RULES = ("fixed", "uniform")


def _sums_to_one(values: Any) -> bool:
    return abs(fsum(values) - 1) <= _SUM_TOLERANCE


def _possible(row: list[float]) -> list[float]:
    if min(row) < 0:
        raise ValueError(f"{min(row):g} is not a probability; write a number from 0 to 1")
    if not _sums_to_one(row):
        total = fsum(row)
        scaled = [value / total if total else 1 / len(row) for value in row]
        raise ValueError(
            f"the probabilities sum to {total:g}, not 1. "
            f"Did you mean [{', '.join(f'{value:.6g}' for value in scaled)}]?"
        )
    return row


def _by_rows(matrix: list[list[float]]) -> list[list[float]]:
    if any(len(row) != len(matrix) for row in matrix):
        raise ValueError(f"there are {len(matrix)} rows, so give each {len(matrix)} probabilities")
    if not all(map(_sums_to_one, matrix)) and all(map(_sums_to_one, zip(*matrix, strict=True))):
        raise ValueError(
            "the columns sum to 1 but the rows do not. Write a row for each current symbol, "
            "which is the transpose of the paper's M"
        )
    for number, row in enumerate(matrix, 1):
        try:
            _possible(row)
        except ValueError as error:
            raise ValueError(f"in row {number}, {error}") from None
    return matrix


def _length_rule(value: Any) -> Any:
    # Checked here, since a union's own errors would list each member's complaint.
    if isinstance(value, list) and value and all(type(v) in (int, float) for v in value):
        return _possible(value)
    if value not in _LENGTH_RULES:
        raise ValueError(
            f"unknown value {value!r}. {suggestion(value, _LENGTH_RULES)} "
            "Or list the probabilities of the lengths 1 to n"
        )
    return value


Probabilities = Annotated[list[float], Field(min_length=1), AfterValidator(_possible)]
Matrix = Annotated[list[list[float]], Field(min_length=1), AfterValidator(_by_rows)]
Lengths = Annotated[Literal["fixed", "uniform"] | list[float], BeforeValidator(_length_rule)]


class _Drawn(PlantedCorpus):
    lengths: Lengths = "fixed"
    """`fixed` at n, `uniform` on 1 to n, or the probabilities of the lengths 1 to n."""
    splitter = "drawn"
    is_endless = True

    def settings(self, alphabet: str, n: int) -> dict[str, Any]:
        if isinstance(self.lengths, list) and len(self.lengths) != n:
            raise InputError(
                f"corpus.lengths: there are {len(self.lengths)} probabilities but n = {n}. "
                f"List one for each length from 1 to n, or set grid.n to {len(self.lengths)}."
            )
        return self.model_dump(exclude={"name", "alphabet"})

    def describe(self) -> str:
        return self._described(f"{_KINDS_IN_WORDS.get(self.kind, self.kind)} strings")

    def _described(self, what: str) -> str:
        return f"{what} of {'fixed' if self.lengths == 'fixed' else 'random'} length"


class _Weighted(_Drawn):
    min_probability: Annotated[float, Field(ge=0, le=1)] | None = None
    """The least of the probabilities drawn at random; by default a fifth of an equal share."""

    def _given(self) -> dict[str, list[list[float]]]:
        """The rows of probabilities that the study states, by key."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _drawn_or_given(self) -> Self:
        if self.min_probability is not None and (given := self._given()):
            raise ValueError(f"min_probability is for random draws; remove it or {max(given)}")
        return self

    def settings(self, alphabet: str, n: int) -> dict[str, Any]:
        size = len(alphabet)
        for key, rows in self._given().items():
            for count in {len(row) for row in rows} - {size}:
                raise InputError(
                    f"corpus.{key}: there are {count} probabilities for the {size} symbols of "
                    f"{alphabet!r}. List one for each symbol, or set an alphabet of {count}."
                )
        least = 0.2 / size if self.min_probability is None else self.min_probability
        if least * size > 1:
            raise InputError(
                f"corpus.min_probability: {size} symbols cannot each have {least:g}. "
                f"Use at most 1/{size}."
            )
        return super().settings(alphabet, n) | {"min_probability": least}

    def describe(self) -> str:
        return super().describe() + ("" if self._given() else ", with random probabilities")


class UniformCorpus(_Drawn):
    """Every symbol is equally likely at every position."""

    kind: Literal["uniform"]


class IidCorpus(_Weighted):
    """Symbols are independent, with one distribution."""

    kind: Literal["iid"]
    probabilities: Probabilities | None = None
    """In the order of the alphabet. If omitted, they are drawn in each repeat."""

    def _given(self) -> dict[str, list[list[float]]]:
        return {"probabilities": [self.probabilities]} if self.probabilities else {}


class ProductCorpus(_Weighted):
    """Symbols are independent, with a distribution for each position."""

    kind: Literal["product"]
    probabilities: Annotated[list[Probabilities], Field(min_length=1)] | None = None
    """A row for each position. If omitted, they are drawn in each repeat."""

    def _given(self) -> dict[str, list[list[float]]]:
        return {"probabilities": self.probabilities} if self.probabilities else {}

    def settings(self, alphabet: str, n: int) -> dict[str, Any]:
        if self.probabilities and len(self.probabilities) < n:
            raise InputError(
                f"corpus.probabilities: there are {len(self.probabilities)} rows but n = {n}. "
                f"List a row for each position, or set grid.n to {len(self.probabilities)}."
            )
        return super().settings(alphabet, n)


class MarkovCorpus(_Weighted):
    """Each symbol depends on the one before."""

    kind: Literal["markov"]
    transitions: Matrix | None = None
    """A row for each current symbol. If omitted, the chain is drawn in each repeat."""
    initial: Probabilities | None = None
    """For the first symbol; by default equal."""
    lengths: Lengths = "uniform"

    @model_validator(mode="after")
    def _whole_chain(self) -> Self:
        if self.initial and not self.transitions:
            raise ValueError("initial needs transitions; add them, or remove it to draw both")
        return self

    def _given(self) -> dict[str, list[list[float]]]:
        initial = [self.initial] if self.initial else None
        given = {"transitions": self.transitions, "initial": initial}
        return {key: rows for key, rows in given.items() if rows}


DrawnCorpus = UniformCorpus | IidCorpus | ProductCorpus | MarkovCorpus

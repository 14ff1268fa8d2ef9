"""What one run on an MLRegTest language is told."""

from shufflelab.common.records import Record
from shufflelab.experiments.learners.settings import FitSettings


class LanguagePoint(Record):
    """A language in one repeat, which fixes the strings."""

    family: str
    alphabet_size: int
    width: int
    variant: int
    repeat: int
    seed: int
    train_size: int
    test_size: int
    language: str | None = None
    """Its name, if it is read from the published automata."""


class LanguageSettings(FitSettings):
    point: LanguagePoint

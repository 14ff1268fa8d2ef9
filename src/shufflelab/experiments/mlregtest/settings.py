"""What one run on an MLRegTest language is told."""

from shufflelab.common.records import Record
from shufflelab.evaluation.settings import FitSettings
from shufflelab.pipeline.runs import RunSettings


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


class LanguageSettings(FitSettings, RunSettings):
    point: LanguagePoint

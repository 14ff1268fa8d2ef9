"""What one run of a study of theory is told."""

from shufflelab.pipeline.runs import RunSettings


class TheorySettings(RunSettings):
    repeat: int
    statement: str
    version: str | None
    # The run that holds the illustrations needs none of the rest.
    seed: int = 0
    instances: dict[str, list[int | float]] = {}
    sweep: bool = False

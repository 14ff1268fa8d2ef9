"""What one run of a toric study is told."""

from shufflelab.pipeline.runs import RunSettings


class ToricSettings(RunSettings):
    part: str
    source: str
    # The exact checks need none of the rest.
    repeat: int = 0
    seed: int = 0
    train_size: int | None = None
    estimator: str = ""
    steps: int | None = None
    learner: dict[str, int | float] | None = None
    """The arguments of `learn_grammar`, for an estimator that learns its grammar."""

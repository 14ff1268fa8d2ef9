"""What one run of a study of learners is told."""

from pydantic import JsonValue

from shufflelab.common.records import Record
from shufflelab.evaluation.settings import FitSettings
from shufflelab.pipeline.runs import RunSettings

# Run ids hold the splitter under this prefix, whatever its module is called.
_SPLITTER_PREFIX_IN_IDS = "shufflelab.running.splits."


class Point(Record):
    """A point of the grid in one repeat. With the corpus, it fixes the strings and labels."""

    seed: int
    repeat: int
    train_size: int | float | None
    """A float is a share of the strings that may be trained on, and None all of them."""
    test_size: int | None
    noise: float
    positive_rate: list[float] | None = None
    source: dict[str, JsonValue] = {}
    """The corpus section's own settings."""
    # The rest apply only where a target is planted.
    n: int = 0
    alphabet: str = ""
    target_length: int = 0
    target_kind: str = "principal"
    target: str | None = None
    test_n: int | None = None
    """The length of the test strings, if the study sets it apart from n."""
    target_regex: str | None = None
    """The target, if it is a regular expression. Then `target` only names it."""
    target_in_corpus: bool = False
    """Whether the target is an automaton that was built with the corpus, and is only named here."""
    balanced: bool = False

    @property
    def has_regular_target(self) -> bool:
        return self.target_in_corpus or self.target_regex is not None

    @property
    def test_length(self) -> int:
        return self.test_n or self.n

    @property
    def sizes(self) -> tuple[int, int]:
        """The numbers of training and test strings, where a target is planted."""
        return int(self.train_size or 0), self.test_size or 0


class LearnerSettings(FitSettings, RunSettings):
    splitter: str
    point: Point
    scorers: list[str] = []
    """The metrics that must be taken while the model is at hand. They are no part of its id."""
    corpus_name: str = ""
    """For messages. It is no part of the run's id, nor of its key in the store."""

    def identity(self) -> JsonValue:
        identity = self.as_json() | {"splitter": _SPLITTER_PREFIX_IN_IDS + self.splitter}
        return {key: identity[key] for key in identity if key not in ("scorers", "corpus_name")}

    @property
    def training(self) -> "LearnerSettings":
        """What the fitted model depends on. Runs that differ only in `test_n` share it."""
        return self.model_copy(update={"point": self.point.model_copy(update={"test_n": None})})

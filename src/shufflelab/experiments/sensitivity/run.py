"""One run of a reading. It is a learner's run, but data that cannot exist are a finding."""

from typing import Any

from shufflelab.common.records import Row
from shufflelab.evaluation.estimators import warm_up_learner
from shufflelab.experiments.learners import run as learners
from shufflelab.experiments.learners.settings import LearnerSettings
from shufflelab.experiments.learners.splits.planted import NoTargetError
from shufflelab.experiments.learners.splits.text import capacity

SETTINGS = LearnerSettings


def check(settings: LearnerSettings, corpus: Any) -> None:
    learners.check(settings, None)


def warm_up(settings: LearnerSettings, corpus: Any) -> None:
    warm_up_learner(settings)


def execute(settings: LearnerSettings, corpus: Any) -> Row:
    point = settings.point
    for part, wanted in zip(("train", "test"), point.sizes, strict=True):
        if (available := capacity(corpus[part], point.n)) < wanted:
            return {"impossible": f"the {part} year gives only {available:,} strings"}
    try:
        return learners.execute(settings, corpus) | {"impossible": None}
    except NoTargetError:
        division = "10 to 90% positives" if point.positive_rate else "two classes"
        return {"impossible": f"no target was found that gives {division}"}

"""The built-in learners, by name. Planning reads this table and imports none of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from shufflelab.common.limits import MAX_GRAM_STRINGS


@dataclass(frozen=True)
class RegisteredLearner:
    path: str
    """`module:callable`. A leading dot stands for `shufflelab.learners`."""
    cost: Callable[[int, int], float] = lambda n, size: 0.003 + 3e-8 * n * size
    """Rough seconds for `size` strings of length n."""
    params: dict[str, Any] = field(default_factory=dict)
    max_train_size: int | None = None
    needs_extra: bool = False
    """Whether it needs a package that may not be installed."""


def _kernel(path: str, effort: float = 1, **params: Any) -> RegisteredLearner:
    def cost(n: int, size: int) -> float:
        return effort * (0.02 + size * size * (8e-8 + 1.5e-10 * n * n))

    return RegisteredLearner(f".kernel.{path}", cost, params, MAX_GRAM_STRINGS)


LEARNERS = {
    "greedy": RegisteredLearner(".greedy:GreedyLearner"),
    "greedy-prefix": RegisteredLearner(".greedy:GreedyLearner", params={"keep_best_prefix": True}),
    "greedy-cv": RegisteredLearner(
        ".greedy_cv:GreedyLearnerCV", lambda n, size: 0.01 + 3e-7 * n * size
    ),
    "kernel": _kernel("subsequence:SubsequenceSVC"),
    "kernel-capped": _kernel("subsequence:SubsequenceSVC", 4, max_length="auto"),
    "kernel-universal": _kernel("universal:UniversalKernelSVC"),
    "search": RegisteredLearner(
        ".search.estimator:SearchLearner", lambda n, size: 0.02 + 5e-7 * n * size
    ),
    "rules": RegisteredLearner(
        ".rules.rule_list:RuleListLearner", lambda n, size: 0.05 + 5e-6 * n * size
    ),
    "scorecard": RegisteredLearner(
        ".rules.scorecard:ScorecardLearner", lambda n, size: 0.2 + 2e-5 * n * size
    ),
    "ngram-logistic": RegisteredLearner(
        ".ngrams:NgramLogistic", lambda n, size: 0.05 + 1e-5 * n * size
    ),
    "ngram-forest": RegisteredLearner(".ngrams:NgramForest", lambda n, size: 0.2 + 3e-5 * n * size),
    "ngram-lasso": RegisteredLearner(
        ".ngrams_lasso:NgramLasso", lambda n, size: 0.2 + 3e-5 * n * size
    ),
    "ngram-tuned": RegisteredLearner(
        ".ngrams_tuned:NgramTuned", lambda n, size: 0.5 + 1e-4 * n * size
    ),
    "rpni": RegisteredLearner(
        ".rpni:RPNILearner", lambda n, size: 0.1 + 4e-4 * n * size, needs_extra=True
    ),
    "uniform": RegisteredLearner(".statistical.estimators:UniformLearner"),
    "iid": RegisteredLearner(".statistical.estimators:IIDLearner"),
    "product": RegisteredLearner(".statistical.estimators:ProductLearner"),
    "markov": RegisteredLearner(".statistical.estimators:MarkovLearner"),
    "majority": RegisteredLearner(
        "sklearn.dummy:DummyClassifier", params={"strategy": "most_frequent"}
    ),
}


def import_path(name: str) -> str:
    """`module:callable` for a built-in name, or for a path typed with a colon or a last dot."""
    if name in LEARNERS:
        path = LEARNERS[name].path
        return f"shufflelab.learners{path}" if path.startswith(".") else path
    return name if ":" in name else ":".join(name.rsplit(".", 1))


def is_sure_to_work(path: str, params: dict[str, Any]) -> bool:
    """Whether this is a built-in learner just as it is listed here, which needs no check."""
    return any(
        import_path(name) == path and learner.params == params and not learner.needs_extra
        for name, learner in LEARNERS.items()
    )

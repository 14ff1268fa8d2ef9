"""Shuffle ideals and their learners. Exports load on first use, so commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shufflelab.language.ideal import ShuffleIdeal as ShuffleIdeal
    from shufflelab.learners.greedy import GreedyLearner as GreedyLearner
    from shufflelab.learners.greedy_cv import GreedyLearnerCV as GreedyLearnerCV
    from shufflelab.learners.kernel.gram import subsequence_kernel as subsequence_kernel
    from shufflelab.learners.kernel.subsequence import SubsequenceSVC as SubsequenceSVC
    from shufflelab.learners.kernel.universal import UniversalKernelSVC as UniversalKernelSVC
    from shufflelab.learners.search.estimator import SearchLearner as SearchLearner
    from shufflelab.learners.statistical.estimators import IIDLearner as IIDLearner
    from shufflelab.learners.statistical.estimators import MarkovLearner as MarkovLearner
    from shufflelab.learners.statistical.estimators import ProductLearner as ProductLearner
    from shufflelab.learners.statistical.estimators import UniformLearner as UniformLearner

_EXPORTS = {
    "ShuffleIdeal": "language.ideal",
    "GreedyLearner": "learners.greedy",
    "GreedyLearnerCV": "learners.greedy_cv",
    "subsequence_kernel": "learners.kernel.gram",
    "SubsequenceSVC": "learners.kernel.subsequence",
    "UniversalKernelSVC": "learners.kernel.universal",
    "SearchLearner": "learners.search.estimator",
    "UniformLearner": "learners.statistical.estimators",
    "IIDLearner": "learners.statistical.estimators",
    "ProductLearner": "learners.statistical.estimators",
    "MarkovLearner": "learners.statistical.estimators",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'shufflelab' has no attribute {name!r}")
    return getattr(import_module(f"shufflelab.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])

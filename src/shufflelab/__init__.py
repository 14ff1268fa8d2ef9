"""Shuffle ideals and their learners. Exports load on first use, so commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shufflelab.api import load_results as load_results
    from shufflelab.api import run_study as run_study
    from shufflelab.common.bundle import SNAKEFILE as SNAKEFILE
    from shufflelab.language.automaton import Automaton as Automaton
    from shufflelab.language.motif import ShuffleIdeal as ShuffleIdeal
    from shufflelab.learners.greedy import GreedyLearner as GreedyLearner
    from shufflelab.learners.greedy_cv import GreedyLearnerCV as GreedyLearnerCV
    from shufflelab.learners.kernel.gram import subsequence_kernel as subsequence_kernel
    from shufflelab.learners.kernel.subsequence import SubsequenceSVC as SubsequenceSVC
    from shufflelab.learners.kernel.universal import UniversalKernelSVC as UniversalKernelSVC
    from shufflelab.learners.rules.rule_list import RuleListLearner as RuleListLearner
    from shufflelab.learners.rules.scorecard import ScorecardLearner as ScorecardLearner
    from shufflelab.learners.search.estimator import SearchLearner as SearchLearner
    from shufflelab.learners.statistical.estimators import IIDLearner as IIDLearner
    from shufflelab.learners.statistical.estimators import MarkovLearner as MarkovLearner
    from shufflelab.learners.statistical.estimators import ProductLearner as ProductLearner
    from shufflelab.learners.statistical.estimators import UniformLearner as UniformLearner
    from shufflelab.models.features import PatternFeatures as PatternFeatures
    from shufflelab.models.labelled_data import read_labelled as read_labelled
    from shufflelab.models.model_file import load_model as load_model
    from shufflelab.models.saving import save_model as save_model

_EXPORTS = {
    "SNAKEFILE": "common.bundle",
    "ShuffleIdeal": "language.motif",
    "Automaton": "language.automaton",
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
    "RuleListLearner": "learners.rules.rule_list",
    "ScorecardLearner": "learners.rules.scorecard",
    "read_labelled": "models.labelled_data",
    "load_model": "models.model_file",
    "save_model": "models.saving",
    "PatternFeatures": "models.features",
    "run_study": "api",
    "load_results": "api",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'shufflelab' has no attribute {name!r}")
    return getattr(import_module(f"shufflelab.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])

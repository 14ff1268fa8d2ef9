"""The built-in learners that a study may use without a check."""

import subprocess
import sys

import pytest

from shufflelab.common.errors import InputError
from shufflelab.evaluation.estimators import check_estimator, make_estimator
from shufflelab.evaluation.registry import LEARNERS, import_path, is_sure_to_work


@pytest.mark.parametrize("name", sorted(LEARNERS.keys() - {"rpni"}))
def test_a_learner_that_goes_unchecked_fits(name):
    path, params = import_path(name), LEARNERS[name].params
    assert is_sure_to_work(path, params)
    strings, labels = ["abca", "cabb", "cbaa", "bbca"] * 6, [1, 1, 0, 0] * 6
    assert len(make_estimator(path, params).fit(strings, labels).predict(strings)) == 24


def test_parameters_and_extras_are_still_checked():
    assert not is_sure_to_work(import_path("rpni"), {})
    with pytest.raises(InputError, match="ratio"):
        check_estimator(import_path("greedy"), {"ratio": -1})


def test_checking_such_a_learner_loads_no_scikit_learn():
    program = (
        "import sys, shufflelab.experiments.learners.run\n"
        "from shufflelab.evaluation.estimators import check_estimator\n"
        "check_estimator('shufflelab.learners.greedy:GreedyLearner', {})\n"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0

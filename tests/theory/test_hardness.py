from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from shufflelab import SearchLearner
from shufflelab.common.errors import InputError
from shufflelab.distributions.hardness import cnf_sample

VARIABLES = 3
literals = st.sampled_from([1, -1, 2, -2, 3, -3])
EVERY_CLAUSE = [list(clause) for clause in product((1, -1), (2, -2), (3, -3))]


def is_satisfiable(clauses):
    assignments = product(*((v, -v) for v in range(1, VARIABLES + 1)))
    return any(all(set(clause) & set(true) for clause in clauses) for true in assignments)


@given(st.lists(st.lists(literals, min_size=1, max_size=3), max_size=10))
@example(EVERY_CLAUSE)
@example(EVERY_CLAUSE[1:])
@example([[1], [-1]])
@example([[1, -1]])
@example([[]])
@pytest.mark.slow
def test_a_consistent_pattern_exists_exactly_when_the_formula_is_satisfiable(clauses):
    strings, labels = cnf_sample(clauses, VARIABLES)
    model = SearchLearner(exact=True).fit(strings, labels)
    assert model.optimal_
    assert (model.predict(strings).tolist() == labels) == is_satisfiable(clauses)


@pytest.mark.parametrize("literal", [0, 3, -3])
def test_an_unknown_variable_is_refused(literal):
    with pytest.raises(InputError, match="names none of the 2"):
        cnf_sample([[1, literal]], 2)

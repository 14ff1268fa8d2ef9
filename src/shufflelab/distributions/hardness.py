"""Samples on which finding a consistent pattern is as hard as satisfiability (Theorem 3)."""

from collections.abc import Iterable

from shufflelab.common.errors import InputError

_BLOCK = "00010011"
_OTHER_BLOCK = "00100011"
_SPOILT_BLOCKS = ("0001011", "0100011", "000011", "0001001")
_SET_TO = {False: "0000011", True: "0010011"}


def cnf_sample(clauses: Iterable[Iterable[int]], variables: int) -> tuple[list[str], list[bool]]:
    """Labelled strings that some principal ideal fits exactly when the formula is satisfiable.

    A clause lists its literals as in DIMACS: 2 is the second variable, and -2 its negation. A
    string has a block for each variable. The positives and the spoilt blocks make a pattern choose
    a value in each block, and each clause forbids the choices that falsify it.

    Parameters
    ----------
    clauses : iterable of iterables of int
        The formula: all clauses must hold, each through one of its literals.
    variables : int
        The number of variables.

    Returns
    -------
    strings : list of str
    labels : list of bool

    Examples
    --------
    >>> strings, labels = cnf_sample([[1, -2]], 2)
    >>> strings[-1], labels[-1]
    ('00000110010011', False)
    """
    if variables < 1:
        raise InputError(f"A formula needs at least one variable, not {variables}.")

    def spelt(changed: dict[int, str]) -> str:
        return "".join(changed.get(variable, _BLOCK) for variable in range(1, variables + 1))

    negatives = [spelt({v: block}) for v in range(1, variables + 1) for block in _SPOILT_BLOCKS]
    for literals in map(set, clauses):
        for literal in literals:
            if abs(literal) not in range(1, variables + 1):
                raise InputError(f"The literal {literal} names none of the {variables} variables.")
        # Nothing falsifies a clause that holds a variable and its negation.
        if not any(-literal in literals for literal in literals):
            negatives.append(spelt({abs(literal): _SET_TO[literal < 0] for literal in literals}))
    positives = [_BLOCK * variables, _OTHER_BLOCK * variables]
    return positives + negatives, [True] * len(positives) + [False] * len(negatives)

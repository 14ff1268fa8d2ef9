"""The statements that a study of theory can test."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Statement:
    title: str
    says: str
    source: str
    versions: tuple[str, ...] = ("printed", "corrected")
    correction: str = ""
    is_exact: bool = False
    """It promises an error of 0, not of at most ε."""
    group: Literal["corrected", "ours"] = "corrected"
    """Where the table of claims lists its versions that are not as printed."""


_INTENDED = "the query counts only strings with the steps learned so far, as was probably meant"
STATEMENTS = {
    "uniform": Statement(
        "The uniform baseline",
        "principal ideals are learnable from uniform strings with O(sn) queries",
        versions=("reconstructed",),
        source="Angluin et al. (2013); the stopping rule is ours",
    ),
    "theorem-1": Statement(
        "Theorem 1",
        "extended ideals are learnable from i.i.d. strings with O(sn) queries",
        correction=_INTENDED,
        source="Chen, section 3.2",
    ),
    "lemma-2": Statement(
        "Lemma 2",
        "extended ideals are exactly identifiable from i.i.d. strings with O(sn) queries",
        correction=f"{_INTENDED}; another stopping query",
        is_exact=True,
        source="Chen, section 3.2",
    ),
    "corollary-1": Statement(
        "Corollary 1",
        "extended ideals are learnable from i.i.d. strings of mixed lengths with O(sn²) queries",
        correction=_INTENDED,
        source="Chen, section 3.3",
    ),
    "product": Statement(
        "Section 3.4",
        "extended ideals are learnable from product strings, at Theorem 1's tolerance",
        versions=("reconstructed",),
        source="ours, after Chen, section 3.4",
        group="ours",
    ),
    "theorem-2": Statement(
        "Theorem 2",
        "principal ideals are learnable from Markov strings with O(sn²) queries",
        versions=("printed",),
        source="Chen, section 4.2",
    ),
    "lemma-3": Statement(
        "Lemma 3",
        "principal ideals are exactly identifiable from Markov strings with O(sn²) queries",
        correction="another stopping query",
        is_exact=True,
        source="Chen, section 4.2",
    ),
    "corollary-2": Statement(
        "Corollary 2",
        "Theorem 2 needs a lower bound only on the target's own transitions",
        correction="answers may be off by exactly τ, and an estimate of 2c/3 is kept",
        source="Chen, section 4.2",
    ),
}
EXAMPLE = "example"
"""In place of a statement, the one run that holds the values of the illustrations."""

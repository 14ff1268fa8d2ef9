"""The tolerances that the theorems state, for s symbols, length n and error ε, as fractions."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log

from shufflelab.distributions.quantities import markov_r_values, q_values
from shufflelab.distributions.sources import Number, Source, rational
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.learners.base import is_count, require


@dataclass(frozen=True)
class Guarantee:
    """The tolerance and the number of queries with which a statement promises to learn.

    Attributes
    ----------
    tolerance : Fraction
        For conditional queries.
    queries : int
        The most that the algorithm asks.
    unconditional_tolerance : Fraction or None
        For plain queries, if the statement has that form.

    Examples
    --------
    >>> Guarantee(Fraction(1, 10), queries=5).sample_size(delta=0.05)
    1325
    """

    tolerance: Fraction
    queries: int
    """The most that the algorithm asks: our explicit bound of the stated order."""
    unconditional_tolerance: Fraction | None = None
    """For the theorem's second form, which asks at most twice as many queries."""
    span: int = 1
    """The width of the range of a query's values."""

    def sample_size(self, delta: float = 0.05) -> int:
        """How many strings it takes to answer every query within its tolerance.

        This is Hoeffding's bound with a fresh sample for each query. Without an unconditional
        tolerance, it counts only the strings that meet each query's condition.

        Parameters
        ----------
        delta : float, default=0.05
            The chance allowed that some answer is off by more than its tolerance.
        """
        require(0 < delta < 1, "delta", delta, "between 0 and 1")
        queries = self.queries * (2 if self.unconditional_tolerance else 1)
        tolerance = (self.unconditional_tolerance or self.tolerance) / self.span
        return queries * ceil(Fraction(log(2 * queries / delta)) / (2 * tolerance**2))


def angluin(s: int, n: int, epsilon: Number) -> Guarantee:
    """For `learn_uniform`.

    Parameters
    ----------
    s, n : int
        The number of symbols, and the greatest length of a string.
    epsilon : float or Fraction
        The error allowed.

    Examples
    --------
    >>> print(angluin(2, 3, 0.1).tolerance)
    1/135
    """
    e = _checked(s, n, epsilon)
    return Guarantee(2 * e / (9 * (s - 1) * n), 1 + s * n, span=2)


def theorem_1(s: int, n: int, epsilon: Number) -> Guarantee:
    """For `learn_iid`.

    Parameters
    ----------
    s, n : int
        The number of symbols, and the greatest length of a string.
    epsilon : float or Fraction
        The error allowed.

    Examples
    --------
    >>> print(theorem_1(2, 3, 0.1).tolerance)
    1/72040
    """
    e = _checked(s, n, epsilon)
    second = (1 - e / (20 * s * n**2 + 2 * e)) * e**4 / (16 * s * n * (10 * s * n**2 + e))
    return Guarantee(e**2 / (40 * s * n**2 + 4 * e), _linear(s, n), second)


def corollary_1(s: int, n: int, epsilon: Number) -> Guarantee:
    """For `learn_iid_by_length`.

    Parameters
    ----------
    s, n : int
        The number of symbols, and the greatest length of a string.
    epsilon : float or Fraction
        The error allowed.

    Examples
    --------
    >>> print(corollary_1(2, 3, 0.1).tolerance)
    1/288080
    """
    e = _checked(s, n, epsilon)
    second = (1 - e / (40 * s * n**2 + 2 * e)) * e**5 / (512 * s * n**2 * (20 * s * n**2 + e))
    return Guarantee(e**2 / (160 * s * n**2 + 8 * e), _quadratic(s, n), second)


def section_3_4(s: int, n: int, epsilon: Number) -> Guarantee:
    """For `learn_product`. The paper's text states no tolerance, so we borrow Theorem 1's.

    Parameters
    ----------
    s, n : int
        The number of symbols, and the greatest length of a string.
    epsilon : float or Fraction
        The error allowed.

    Examples
    --------
    >>> print(section_3_4(2, 3, 0.1).tolerance)
    1/72040
    """
    return Guarantee(theorem_1(s, n, epsilon).tolerance, _quadratic(s, n))


def theorem_2(s: int, n: int, epsilon: Number, c: Number, t: Number) -> Guarantee:
    """For `learn_markov`, if every transition has a chance of at least c, and every length t.

    Parameters
    ----------
    s, n : int
        The number of symbols, and the greatest length of a string.
    epsilon : float or Fraction
        The error allowed.
    c, t : float or Fraction
        Lower bounds on the chance of a transition and of a length.

    Examples
    --------
    >>> print(theorem_2(2, 3, 0.1, 0.01, 0.25).tolerance)
    1/350
    """
    e, c, t = _checked(s, n, epsilon), _chance("c", c), _chance("t", t)
    tolerance = e / (3 * n**2 + 2 * n + 2)
    return Guarantee(tolerance, _quadratic(s, n), 3 * c * t * n * tolerance**2)


def corollary_2(s: int, n: int, epsilon: Number, c: Number, t: Number) -> Guarantee:
    """For `learn_markov` with `least_transition=c`, a bound on the target's own transitions.

    Parameters
    ----------
    s, n : int
        The number of symbols, and the greatest length of a string.
    epsilon : float or Fraction
        The error allowed.
    c, t : float or Fraction
        Lower bounds on the chance of a transition and of a length.

    Examples
    --------
    >>> print(corollary_2(2, 3, 0.1, 0.003, 0.25).tolerance)
    1/1000
    """
    first, c, t = theorem_2(s, n, epsilon, c, t).tolerance, rational(c), rational(t)
    second = min(c * t * n * first**2, t * n * first * c**2 / 3)
    return Guarantee(min(first, c / 3), _quadratic(s, n), second)


def lemma_2(source: Source, target: ShuffleIdeal) -> Guarantee:
    """For `learn_iid` with ε = 0. Q(L-1, n-1) depends on ℓ, so this takes its least value.

    Parameters
    ----------
    source : Source
        The distribution of the strings.
    target : ShuffleIdeal
        The pattern that labels them.

    Examples
    --------
    >>> print(lemma_2(Source.uniform("ab", 3, exact=True), ShuffleIdeal("ab")).tolerance)
    1/10
    """
    n, steps = source.n, _steps(source, target)
    least = min(q_values(source, target, known, steps - 1, n - 1)[-1] for known in range(steps))
    return _exact(rational(least) / 5, _linear(len(source.alphabet), n), target)


def lemma_3(source: Source, target: ShuffleIdeal, *, any_h: bool = False) -> Guarantee:
    """For `learn_markov` with ε = 0, which takes h = ℓ.

    The paper leaves h open. `any_h` gives the least positive tolerance over all choices of it.

    Parameters
    ----------
    source : Source
        The distribution of the strings.
    target : ShuffleIdeal
        The pattern that labels them.
    any_h : bool, default=False
        Take the least tolerance over h, and not that of h = ℓ.

    Examples
    --------
    >>> print(lemma_3(Source.uniform("ab", 3, exact=True), ShuffleIdeal("ab")).tolerance)
    1/12
    """
    n, steps = source.n, _steps(source, target)
    tolerances = []
    for known in range(steps):
        r = markov_r_values(source, target, known + 1, steps - known - 1, n - known - 1)
        first, *later = (sum(r[: n - h]) / (3 * (n - h)) for h in range(known, n))
        tolerances += [first, *filter(None, later)] if any_h else [first]
    return _exact(rational(min(tolerances)), _quadratic(len(source.alphabet), n), target)


def _linear(s: int, n: int) -> int:
    return (s + 1) * (n + 1)


def _quadratic(s: int, n: int) -> int:
    return (s + 1) * n * (n + 3) // 2 + n


def _exact(tolerance: Fraction, queries: int, target: ShuffleIdeal) -> Guarantee:
    require(tolerance > 0, "The target", str(target), "one whose every step can decide a label")
    return Guarantee(tolerance, queries)


def _steps(source: Source, target: ShuffleIdeal) -> int:
    is_valid = 0 < len(target) <= source.n and set().union(*target.pattern) <= set(source.alphabet)
    require(is_valid, "The target", str(target), f"1 to {source.n} steps over the source's symbols")
    return len(target)


def _chance(name: str, value: Number) -> Fraction:
    require(0 < value <= 1, name, value, "above 0 and at most 1")
    return rational(value)


def _checked(s: int, n: int, epsilon: Number) -> Fraction:
    require(is_count(s, 2), "s", s, "a whole number from 2")
    require(is_count(n), "n", n, "a whole number from 1")
    require(0 < epsilon < 0.5, "epsilon", epsilon, "between 0 and 1/2")
    return rational(epsilon)

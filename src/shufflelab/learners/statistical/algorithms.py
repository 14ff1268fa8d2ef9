"""The statistical-query algorithms. Each sees an oracle and nothing else.

`epsilon` is the error allowed, and `tolerance` how far the oracle's answers may be from the truth.
The paper's appendices are not available, so the thresholds are ours; docs/theory.md lists them.
"""

from fractions import Fraction
from itertools import pairwise

from shufflelab.distributions.oracles import Oracle
from shufflelab.distributions.queries import Contrast, Event, Query, positive_given
from shufflelab.distributions.sources import Number, rational
from shufflelab.language.hypotheses import IdealUnion, PatternPerLength
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.notation import Pattern
from shufflelab.learners.base import require

Learned = ShuffleIdeal | IdealUnion


def learn_uniform(oracle: Oracle, epsilon: Number, tolerance: Number) -> Learned:
    """A principal ideal from uniform strings of length n, after Angluin et al. (2013).

    Parameters
    ----------
    oracle : Oracle
        It answers the queries.
    epsilon : float or Fraction
        The error allowed, below 1/2.
    tolerance : float or Fraction
        How far the oracle's answers may be from the truth.

    Returns
    -------
    ShuffleIdeal or IdealUnion
        The pattern, or the empty union if almost no string is positive.

    Examples
    --------
    >>> from shufflelab.distributions.oracles import ExactOracle
    >>> from shufflelab.distributions.sources import Source
    >>> source = Source.uniform("abc", 5)
    >>> oracle = ExactOracle(source, ShuffleIdeal.parse("ca"))
    >>> print(learn_uniform(oracle, 0.01, 1e-6))
    ca
    """
    epsilon, tolerance = _checked(epsilon, tolerance)
    if (trivial := _trivial(oracle, Event(), epsilon - tolerance)) is not None:
        return trivial
    pattern: Pattern = ()
    while len(pattern) < oracle.n:
        means = {symbol: oracle.ask(Contrast(pattern, symbol)) for symbol in oracle.alphabet}
        best = max(means, key=means.__getitem__)
        # Every mean is 0 once the pattern is complete.
        if means[best] <= tolerance:
            break
        pattern += ((best,),)
    return ShuffleIdeal(pattern)


def learn_iid(
    oracle: Oracle, epsilon: Number, tolerance: Number, *, as_printed: bool = False
) -> Learned:
    """An extended ideal from i.i.d. strings of length n (Theorem 1; Lemma 2 if `epsilon` is 0).

    `as_printed` asks the query of section 3.1, which can favour a wrong symbol unless all are
    equally likely, and keeps the paper's stopping query even for exact identification. What the
    paper leaves open is then read in its favour: the answers are split at their largest gap, and
    learning stops as early as the error allows.

    Parameters
    ----------
    oracle : Oracle
        It answers the queries.
    epsilon : float or Fraction
        The error allowed, below 1/2.
    tolerance : float or Fraction
        How far the oracle's answers may be from the truth.
    as_printed : bool, default=False
        Follow the paper's text, without our corrections.

    Returns
    -------
    ShuffleIdeal or IdealUnion
        The pattern, or the empty union if almost no string is positive.

    Examples
    --------
    >>> from shufflelab.distributions.oracles import ExactOracle
    >>> from shufflelab.distributions.sources import Source
    >>> source = Source.iid("abc", [0.2, 0.3, 0.5], 5)
    >>> oracle = ExactOracle(source, ShuffleIdeal.parse("(a|b)c"))
    >>> print(learn_iid(oracle, 0.01, 1e-6))
    (a|b)c
    """
    return _iid(oracle, None, *_checked(epsilon, tolerance, may_be_exact=True), as_printed)


def learn_iid_by_length(
    oracle: Oracle, epsilon: Number, tolerance: Number, *, as_printed: bool = False
) -> PatternPerLength:
    """An extended ideal for each length up to n that is not negligible (Corollary 1).

    Parameters
    ----------
    oracle : Oracle
        It answers the queries.
    epsilon : float or Fraction
        The error allowed, below 1/2.
    tolerance : float or Fraction
        How far the oracle's answers may be from the truth.
    as_printed : bool, default=False
        Follow the paper's text, without our corrections.

    Returns
    -------
    PatternPerLength

    Examples
    --------
    >>> from shufflelab.distributions.oracles import ExactOracle
    >>> from shufflelab.distributions.sources import Source
    >>> source = Source.uniform("abc", [0.2, 0.3, 0.5])
    >>> oracle = ExactOracle(source, ShuffleIdeal.parse("(a|b)c"))
    >>> print(learn_iid_by_length(oracle, 0.01, 1e-6).by_length[3])
    (a|b)c
    """
    epsilon, tolerance = _checked(epsilon, tolerance)
    return PatternPerLength(
        {
            length: _iid(oracle, length, epsilon / 2, tolerance, as_printed)
            for length in range(1, oracle.n + 1)
            if oracle.ask(Query(Event(length=length))) > 3 * epsilon / (8 * oracle.n)
        }
    )


def _iid(
    oracle: Oracle, length: int | None, epsilon: Fraction, tolerance: Fraction, as_printed: bool
) -> Learned:
    n, known = length or oracle.n, Event(length=length)
    if epsilon:
        # Rare symbols make conditions too unlikely to ask about. Ignoring them is not enough:
        # the answers would still count the strings that they help.
        least = epsilon / (2 * len(oracle.alphabet) * n) - tolerance
        first = {a: Query(known._replace(followed_by=(a,)), known) for a in oracle.alphabet}
        known = known._replace(avoids=tuple(a for a in first if oracle.ask(first[a]) < least))
        if (trivial := _trivial(oracle, known, epsilon / 2)) is not None:
            return trivial
    common = [symbol for symbol in oracle.alphabet if symbol not in known.avoids]
    if not epsilon and _is_exact(oracle, known, tolerance, as_printed):
        return ShuffleIdeal()
    enough = 1 - epsilon + tolerance if as_printed else 1 - epsilon / 4
    while len(known.contains) < n:
        conditions = {a: known._replace(followed_by=(a,), or_unfollowed=as_printed) for a in common}
        answers = {a: oracle.ask(positive_given(conditions[a])) for a in common}
        step = _top_cluster(answers, tolerance)
        # Answers that are all within the noise are one cluster. Lemma 2 promises two.
        if as_printed and (len(step) < len(answers) or not epsilon):
            step = _above_largest_gap(answers)
        known = known._replace(contains=(*known.contains, step))
        if epsilon:
            if oracle.ask(positive_given(known)) >= enough:
                break
        elif _is_exact(oracle, known, tolerance, as_printed):
            break
    return ShuffleIdeal(known.contains)


def learn_product(oracle: Oracle, epsilon: Number, tolerance: Number) -> Learned:
    """An extended ideal from a product distribution: our reconstruction of section 3.4.

    Where no symbol stands out it appends the whole alphabet; a run of those is a skipped interval.

    Parameters
    ----------
    oracle : Oracle
        It answers the queries.
    epsilon : float or Fraction
        The error allowed, below 1/2.
    tolerance : float or Fraction
        How far the oracle's answers may be from the truth.

    Returns
    -------
    ShuffleIdeal or IdealUnion
        The pattern, or the empty union if almost no string is positive.

    Examples
    --------
    >>> from shufflelab.distributions.oracles import ExactOracle
    >>> from shufflelab.distributions.sources import Source
    >>> source = Source.product("ab", [[0.5, 0.5], [0.3, 0.7], [0.6, 0.4]])
    >>> oracle = ExactOracle(source, ShuffleIdeal.parse("ba"))
    >>> print(learn_product(oracle, 0.01, 1e-6))
    ba
    """
    epsilon, tolerance = _checked(epsilon, tolerance)
    if (trivial := _trivial(oracle, Event(), epsilon / 2)) is not None:
        return trivial
    pattern: Pattern = ()
    while len(pattern) < oracle.n:
        chances = {h: oracle.ask(Query(Event(pattern, h))) for h in range(len(pattern), oracle.n)}
        weights = {h: chance for h, chance in chances.items() if chance > epsilon / (8 * oracle.n)}
        total = sum(weights.values())
        # The weights are the same for every symbol, so that right symbols get equal averages.
        averages = {
            symbol: sum(
                weight / total * oracle.ask(positive_given(Event(pattern, h, (symbol,))))
                for h, weight in weights.items()
            )
            for symbol in oracle.alphabet
        }
        is_flat = max(averages.values()) - min(averages.values()) <= 4 * tolerance
        pattern += (oracle.alphabet if is_flat else _top_cluster(averages, tolerance),)
        if oracle.ask(positive_given(Event(pattern))) >= 1 - epsilon / 4:
            break
    return ShuffleIdeal(pattern)


def learn_markov(
    oracle: Oracle,
    epsilon: Number,
    tolerance: Number,
    *,
    least_transition: Number | None = None,
    as_printed: bool = False,
) -> Learned:
    """A principal ideal from Markov strings up to length n (Theorem 2; Lemma 3 if `epsilon` is 0).

    `least_transition` is Corollary 2's c, a bound on the target's own transitions; with it the
    others may be zero. `as_printed` also drops a symbol whose estimate is exactly 2c/3, and keeps
    the paper's stopping query even for exact identification.

    Parameters
    ----------
    oracle : Oracle
        It answers the queries.
    epsilon : float or Fraction
        The error allowed, below 1/2.
    tolerance : float or Fraction
        How far the oracle's answers may be from the truth.
    least_transition : float or Fraction, default=None
        Corollary 2's c.
    as_printed : bool, default=False
        Follow the paper's text, without our corrections.

    Returns
    -------
    ShuffleIdeal or IdealUnion
        The pattern, or the empty union if almost no string is positive.

    Examples
    --------
    >>> from shufflelab.distributions.oracles import ExactOracle
    >>> from shufflelab.distributions.sources import Source
    >>> source = Source.markov("ab", [0.5, 0.5], [[0.9, 0.1], [0.4, 0.6]], [0.2, 0.3, 0.5])
    >>> oracle = ExactOracle(source, ShuffleIdeal.parse("ab"))
    >>> print(learn_markov(oracle, 0.01, 1e-6))
    ab
    """
    epsilon, tolerance = _checked(epsilon, tolerance, may_be_exact=True)
    if epsilon and oracle.ask(positive_given(Event())) <= epsilon - tolerance:
        return IdealUnion()
    pattern: Pattern = ()
    while len(pattern) < oracle.n:
        ends = range(len(pattern), oracle.n)
        if epsilon:
            if oracle.ask(positive_given(Event(pattern))) >= 1 - epsilon + tolerance:
                break
            h = max(ends, key=lambda end: oracle.ask(Query(Event(pattern, end, positive=True))))
        else:
            if _is_exact(oracle, Event(pattern), tolerance, as_printed):
                break
            # Lemma 3's tolerance depends on h, so h cannot depend on the answers.
            h = ends[0]
        psi = {
            symbol: sum(
                oracle.ask(positive_given(Event(pattern, h, (symbol,), length=k)))
                for k in range(h + 1, oracle.n + 1)
            )
            for symbol in oracle.alphabet
            if least_transition is None
            or _can_follow(oracle, pattern, symbol, rational(least_transition), as_printed)
        }
        if not psi:
            break
        pattern += ((max(psi, key=psi.__getitem__),),)
    return ShuffleIdeal(pattern)


def _can_follow(oracle: Oracle, pattern: Pattern, symbol: str, c: Fraction, strictly: bool) -> bool:
    followed = Event(pattern, followed_by=oracle.alphabet)
    estimate = oracle.ask(Query(followed._replace(followed_by=(symbol,)), followed))
    return estimate > 2 * c / 3 if strictly else estimate >= 2 * c / 3


def _trivial(oracle: Oracle, condition: Event, margin: Fraction) -> Learned | None:
    """Reject or accept everything, if the share of positives is within `margin` of 0 or 1."""
    rate = oracle.ask(positive_given(condition))
    return IdealUnion() if rate <= margin else ShuffleIdeal() if rate >= 1 - margin else None


def _is_exact(oracle: Oracle, known: Event, tolerance: Fraction, as_printed: bool) -> bool:
    if as_printed:
        # The strictest reading of "close to 1" that is sure to stop at the target. The lemmas'
        # tolerances assume a target of at least one step, so the empty pattern is never tried.
        return bool(known.contains) and oracle.ask(positive_given(known)) >= 1 - tolerance
    # A string that ends with the pattern's embedding is positive only if no step is missing.
    return 2 * oracle.ask(positive_given(known._replace(ends_at="last"))) > 1


def _top_cluster(answers: dict[str, Number], tolerance: Fraction) -> tuple[str, ...]:
    least = max(answers.values()) - 2 * tolerance
    return tuple(symbol for symbol, answer in answers.items() if answer >= least)


def _above_largest_gap(answers: dict[str, Number]) -> tuple[str, ...]:
    """The upper of two clusters. If two are further apart than they are wide, this finds them."""
    ranked = sorted(answers.values(), reverse=True)
    least, _ = max(pairwise(ranked), key=lambda pair: pair[0] - pair[1], default=ranked * 2)
    return tuple(symbol for symbol, answer in answers.items() if answer >= least)


def _checked(
    epsilon: Number, tolerance: Number, may_be_exact: bool = False
) -> tuple[Fraction, Fraction]:
    is_valid = 0 < epsilon < 0.5 or (may_be_exact and epsilon == 0)
    require(is_valid, "epsilon", epsilon, f"{'0 or ' if may_be_exact else ''}between 0 and 1/2")
    require(0 <= tolerance <= 1, "tolerance", tolerance, "from 0 to 1")
    return rational(epsilon), rational(tolerance)

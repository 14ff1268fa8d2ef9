"""Statistical queries, as plain data that any oracle can answer."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from shufflelab.distributions.sources import Number
from shufflelab.language.notation import Pattern
from shufflelab.language.strings import Alphabet


class Event(NamedTuple):
    """Facts about a labelled string, which must all hold. One left at its default says nothing.

    Parameters
    ----------
    contains : tuple of tuple of str, default=()
        The string contains this pattern, the paper's V.
    ends_at : int, "last" or None, default=None
        V's leftmost match ends at this position, from 1, or at the string's last symbol.
    followed_by : tuple of str or None, default=None
        One of these symbols comes right after that match.
    or_unfollowed : bool, default=False
        Also let in the strings in which nothing follows V, or V is absent.
    length : int or None, default=None
        The string has this length.
    avoids : tuple of str, default=()
        The string holds none of these symbols.
    positive : bool, default=False
        The string is positive.

    Examples
    --------
    >>> Event(contains=(("a",),), followed_by=("b",)).followed_by
    ('b',)
    """

    contains: Pattern = ()
    ends_at: int | Literal["last"] | None = None
    followed_by: tuple[str, ...] | None = None
    or_unfollowed: bool = False
    length: int | None = None
    avoids: tuple[str, ...] = ()
    positive: bool = False


Probability = Callable[[Event], Number]


class Query(NamedTuple):
    """Pr[event | given]. The event must repeat the facts of its condition."""

    event: Event
    given: Event | None = None
    serves: "Query | None" = None
    """The conditional query of which this one is the numerator or the denominator."""

    def value(self, probability: Probability, alphabet: Alphabet) -> Number:
        """The true answer; 0 if the condition is impossible."""
        whole = 1 if self.given is None else probability(self.given)
        return probability(self.event) / whole if whole else whole


class Contrast(NamedTuple):
    """The mean of the query of Angluin et al. (2013), for labels y = ±1 and s symbols.

    It is y if `symbol` follows the pattern's leftmost embedding, -y/(s-1) if another symbol does,
    and 0 if none does.
    """

    pattern: Pattern
    symbol: str

    def value(self, probability: Probability, alphabet: Alphabet) -> Number:
        def mean_label(symbols: tuple[str, ...]) -> Number:
            event = Event(self.pattern, followed_by=symbols)
            return 2 * probability(event._replace(positive=True)) - probability(event)

        others = tuple(symbol for symbol in alphabet if symbol != self.symbol)
        return mean_label((self.symbol,)) - mean_label(others) / max(1, len(others))


def positive_given(condition: Event) -> Query:
    """The query for the chance that a string is positive, given a condition.

    Parameters
    ----------
    condition : Event
        What is known of the string.

    Returns
    -------
    Query
        For an oracle's `ask`.

    Examples
    --------
    >>> from shufflelab import ShuffleIdeal
    >>> from shufflelab.distributions.oracles import ExactOracle
    >>> from shufflelab.distributions.sources import Source
    >>> oracle = ExactOracle(Source.uniform("ab", 2, exact=True), ShuffleIdeal("ab"))
    >>> oracle.ask(positive_given(Event(contains=ShuffleIdeal("a").pattern)))
    Fraction(1, 3)
    """
    return Query(condition._replace(positive=True), None if condition == Event() else condition)

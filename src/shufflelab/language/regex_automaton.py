"""The automaton of a regular expression.

greenery parses the expression. Its own conversion cannot be stopped at a size, and takes quadratic
time, so the states are listed here by `explore`, which gives up at a limit.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from greenery.charclass import Charclass
from greenery.rxelems import Mult, Pattern

from shufflelab.common.errors import InputError
from shufflelab.language.automaton import Automaton
from shufflelab.language.recognisers import TooLargeError, explore
from shufflelab.language.regex_syntax import parse_regex

MAX_STATES = 10_000
_MAX_PLACES = 50_000
_MAX_STEPS = 2_000_000
_END = 0


@lru_cache(maxsize=64)
def automaton_of_regex(expression: str, alphabet: str) -> Automaton:
    """The smallest automaton of the strings over the alphabet that the expression matches whole.

    It agrees with `re.fullmatch`. An error's message goes on from "It".

    >>> print(automaton_of_regex(".*ab.*", "ab"))
    3 states: 0 a→1 b→0; 1 a→1 b→2; 2* a→2 b→2
    """
    try:
        places = _Places(expression, alphabet)
        found = list(explore(places.start, places.successors, MAX_STATES))
    except RecursionError:
        raise InputError("has too many groups inside each other.") from None
    except TooLargeError:
        raise InputError(
            f"is too large for an automaton of at most {MAX_STATES:,} states. Use smaller counts."
        ) from None
    moves = [
        {symbol: state for group, state in zip(places.groups, row, strict=True) for symbol in group}
        for _, row in found
    ]
    accepting = [state for state, (reached, _) in enumerate(found) if _END in reached]
    return Automaton.of(Automaton(alphabet, moves, accepting, "reject"), alphabet)


class _Places:
    """The places in an expression, with its counts written out, as in Thompson's construction.

    A place either reads a symbol, or is a fork that leads to other places without reading.
    A state of the automaton is the set of places that a string can reach.
    """

    def __init__(self, expression: str, alphabet: str) -> None:
        pattern, self._symbols_of = parse_regex(expression, alphabet)
        self._steps = 0
        self._reads: list[frozenset[str] | None] = [None]
        self._leads_to: list[list[int]] = [[]]
        self.start = self._past_forks([self._add(pattern, _END)])
        classes = set(self._symbols_of.values())
        alike = defaultdict(list)
        for symbol in alphabet:
            alike[frozenset(each for each in classes if symbol in each)].append(symbol)
        self.groups = list(alike.values())
        """The symbols, in groups that the expression does not tell apart."""
        self._readers = [
            {place for place, each in enumerate(self._reads) if each in matching}
            for matching in alike
        ]

    def successors(self, state: frozenset[int]) -> list[frozenset[int]]:
        """The next state for each group of symbols."""
        return [
            self._past_forks(self._leads_to[place][0] for place in state & readers)
            for readers in self._readers
        ]

    def _past_forks(self, places: Iterable[int]) -> frozenset[int]:
        reached, pending = set(), list(places)
        while pending:
            if (place := pending.pop()) not in reached:
                reached.add(place)
                if self._reads[place] is None:
                    pending += self._leads_to[place]
        self._steps += 1 + len(reached)
        if self._steps > _MAX_STEPS:
            raise TooLargeError
        return frozenset(at for at in reached if at == _END or self._reads[at] is not None)

    def _add(self, part: Pattern | Charclass, following: int) -> int:
        """Add the places of a part that `following` comes after, and return its first."""
        if isinstance(part, Charclass):
            (placeholder,) = part.get_chars()
            return self._new_place([following], reads=self._symbols_of[placeholder])
        starts = []
        for alternative in part.concs:
            start = following
            for repeat in reversed(alternative.mults):
                start = self._add_repeat(repeat, start)
            starts.append(start)
        return self._new_place(starts)

    def _add_repeat(self, repeat: Mult, following: int) -> int:
        part, least, most = repeat.multiplicand, repeat.multiplier.min.v, repeat.multiplier.max.v
        assert least is not None
        start = following
        if most is None:
            start = self._new_place([following])
            self._leads_to[start].append(self._add(part, start))
        else:
            for _ in range(most - least):
                start = self._new_place([self._add(part, start), following])
        for _ in range(least):
            start = self._add(part, start)
        return start

    def _new_place(self, leads_to: list[int], reads: frozenset[str] | None = None) -> int:
        if len(self._reads) > _MAX_PLACES:
            raise TooLargeError
        self._reads.append(reads)
        self._leads_to.append(leads_to)
        return len(self._reads) - 1

"""A few strings that show what an automaton accepts."""

from collections import Counter, deque

from shufflelab.language.automaton import Automaton


def shortest_strings(
    automaton: Automaton, count: int, *, accepted: bool = True
) -> list[tuple[str, ...]]:
    """The first strings that it accepts, or rejects, in the order of length and then of symbols.

    >>> even = Automaton("ab", [{"a": 1}, {"a": 0}], accepting=[0])
    >>> shortest_strings(even, 3)
    [(), ('b',), ('a', 'a')]
    """
    table, accepting = automaton.table(automaton.alphabet)
    found: list[tuple[str, ...]] = []
    pending: deque[tuple[int, tuple[str, ...]]] = deque([(0, ())])
    arrivals = Counter([0])
    while pending and len(found) < count:
        state, string = pending.popleft()
        if accepting[state] == accepted:
            found.append(string)
        for symbol, following in zip(automaton.alphabet, table[state].tolist(), strict=True):
            # A later way into a state has `count` earlier ones that can go on just as it does.
            if arrivals[following] < count:
                arrivals[following] += 1
                pending.append((following, (*string, symbol)))
    return found

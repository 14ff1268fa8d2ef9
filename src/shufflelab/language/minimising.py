"""The smallest automaton of a language, by Hopcroft's algorithm."""

from collections import defaultdict

Table = list[list[int]]
"""The next state, by state and symbol. State 0 starts."""


def minimised(table: Table, accepts: list[bool]) -> tuple[Table, list[bool]]:
    """The smallest equal automaton, with its states numbered in breadth-first order."""
    block_of = _blocks(table, accepts)
    kept, numbers = [0], {block_of[0]: 0}
    for state in kept:
        for following in table[state]:
            if block_of[following] not in numbers:
                numbers[block_of[following]] = len(kept)
                kept.append(following)
    rows = [[numbers[block_of[following]] for following in table[state]] for state in kept]
    return rows, [accepts[state] for state in kept]


def _blocks(table: Table, accepts: list[bool]) -> list[int]:
    """For each state, a number that it shares with those that no string tells from it."""
    sources: list[dict[int, list[int]]] = [defaultdict(list) for _ in table[0]]
    for state, row in enumerate(table):
        for by_target, following in zip(sources, row, strict=True):
            by_target[following].append(state)
    block_of = list(map(int, accepts))
    blocks = [{state for state, own in enumerate(block_of) if own == block} for block in (0, 1)]
    pending = [1]
    while pending:
        splitter = list(blocks[pending.pop()])
        for by_target in sources:
            entering = defaultdict(set)
            for target in splitter:
                for state in by_target.get(target, ()):
                    entering[block_of[state]].add(state)
            for block, part in entering.items():
                if len(part) < len(blocks[block]):
                    blocks[block] -= part
                    smaller, blocks[block] = sorted((part, blocks[block]), key=len)
                    for state in smaller:
                        block_of[state] = len(blocks)
                    pending.append(len(blocks))
                    blocks.append(smaller)
    return block_of

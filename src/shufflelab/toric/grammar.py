"""Toric grammars: weighted pieces of sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from shufflelab.common.errors import InputError
from shufflelab.toric.notation import (
    Body,
    Piece,
    check_piece,
    format_piece,
    parse_pieces,
    slots_of,
)
from shufflelab.toric.text import check_word


class Grammar(Mapping[Piece, int]):
    """A map from pieces to whole weights. A piece is `(label, body)`; label 0 marks a frame.

    A body is a tuple of words (`str`) and slots (`int`). As a probabilistic context-free
    grammar, a piece has its weight over the total weight of its label.

    >>> grammar = Grammar.parse("2 [0 ]1 runs . \\n [1 Ann \\n [1 Bob")
    >>> grammar[0, (1, "runs", ".")], grammar.layers()
    (2, [[1]])
    """

    def __init__(self, weights: Mapping[Piece, int]) -> None:
        for piece, weight in weights.items():
            check_piece(piece)
            if not isinstance(weight, int) or weight < 1:
                raise InputError(f"`{format_piece(piece)}` needs a whole weight of 1 or more.")
        # One order for equal grammars, so that a seed gives them the same draws.
        order = sorted(weights, key=lambda piece: (piece[0], -weights[piece], repr(piece[1])))
        self._weights = {piece: weights[piece] for piece in order}
        for word in self.word_counts():
            check_word(word)
        totals = self.label_totals()
        if 0 not in totals:
            raise InputError("The grammar has no sentence frame, which is a piece of label 0.")
        if empty := _slot_counts(self).keys() - totals.keys():
            raise InputError(f"The grammar has no piece for the slot ]{min(empty)}.")

    @classmethod
    def parse(cls, text: str, *, balanced: bool = True, source: str = "Grammar") -> "Grammar":
        """Read the bracket notation; `str` writes it. Repeated pieces add up.

        With `balanced=False` the weights need only be in proportion within each label.
        `source` names the text in messages.
        """
        weights: Counter[Piece] = Counter()
        lines: dict[Piece, int] = {}
        for line, piece, weight in parse_pieces(text, source):
            weights[piece] += weight
            lines.setdefault(piece, line)
        if not any(label == 0 for label, _ in weights):
            raise InputError(f"{source} has no sentence frame, such as `1 [0 He is walking .`")
        for piece, cause in _faults(weights, balanced):
            raise InputError(f"{source}, line {lines[piece]}: {cause}")
        return cls(weights)

    def __getitem__(self, piece: Piece) -> int:
        return self._weights[piece]

    def __iter__(self) -> Iterator[Piece]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __str__(self) -> str:
        return "\n".join(f"{weight} {format_piece(piece)}" for piece, weight in self.items())

    def __repr__(self) -> str:
        return f"<Grammar of {len(self)} pieces>"

    def label_totals(self) -> Counter[int]:
        return _label_totals(self)

    def word_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for (_, body), weight in self.items():
            for symbol in body:
                if not isinstance(symbol, int):
                    counts[symbol] += weight
        return counts

    def is_balanced(self) -> bool:
        """Whether each label has as many pieces as slots, counted by weight."""
        totals = self.label_totals()
        del totals[0]
        return totals == _slot_counts(self)

    def layers(self) -> list[list[int]] | None:
        """The slides' levels 1 to J: a piece has slots of lower levels only. None if recursive."""
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for label, body in self:
            if label:
                sorter.add(label, *slots_of(body))
        try:
            sorter.prepare()
        except CycleError:
            return None
        levels = []
        while level := sorter.get_ready():
            levels.append(sorted(level))
            sorter.done(*level)
        return levels


def substitute(frames: Iterable[Body], fillers: Mapping[int, Sequence[Body]]) -> list[Body]:
    """The slides' α: the t-th slot `]i` of the frames takes `fillers[i][t]`. Other slots stay.

    >>> substitute([(1, "sees", 1)], {1: [("Ann",), (2, "dog")]})
    [('Ann', 'sees', 2, 'dog')]
    """
    frames = list(frames)
    slots = Counter(slot for frame in frames for slot in slots_of(frame))
    for label, bodies in fillers.items():
        if slots[label] != len(bodies):
            raise InputError(f"There are {slots[label]} slots ]{label} for {len(bodies)} pieces.")
    unused: dict[str | int, Iterator[Body]] = {
        label: iter(bodies) for label, bodies in fillers.items()
    }
    return [
        tuple(new for old in frame for new in (next(unused[old]) if old in unused else (old,)))
        for frame in frames
    ]


def _label_totals(weights: Mapping[Piece, int]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for (label, _), weight in weights.items():
        totals[label] += weight
    return totals


def _slot_counts(weights: Mapping[Piece, int]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for (_, body), weight in weights.items():
        for slot in slots_of(body):
            counts[slot] += weight
    return counts


def _faults(weights: Mapping[Piece, int], balanced: bool) -> Iterator[tuple[Piece, str]]:
    """What is wrong with a grammar as a whole, each with the first piece that shows it."""
    totals, slots = _label_totals(weights), _slot_counts(weights)
    for piece in weights:
        for slot in slots_of(piece[1]):
            if slot not in totals:
                yield piece, f"no piece has the label [{slot}, so nothing fills the slot ]{slot}."
    finishing = _finishing_labels(weights)
    for piece in weights:
        if (label := piece[0]) and label not in finishing:
            yield piece, f"label {label} never ends: each of its pieces has a slot that recurs."
    for piece in weights if balanced else ():
        if (label := piece[0]) and totals[label] != slots[label]:
            cause = (
                f"the grammar is unbalanced: the pieces [{label} weigh {totals[label]:,} in all, "
                f"but the slots ]{label} weigh {slots[label]:,}. Mend the weights or, if they are "
                "only ratios, pass --unbalanced (in Python, balanced=False)."
            )
            yield piece, cause


def _finishing_labels(pieces: Iterable[Piece]) -> set[int]:
    """The labels that derive some string of words."""
    waiting: dict[int, list[tuple[int, set[int]]]] = {}
    ready = []
    for label, body in pieces:
        needs = set(slots_of(body))
        for slot in needs:
            waiting.setdefault(slot, []).append((label, needs))
        if not needs:
            ready.append(label)
    for done in ready:
        for label, needs in waiting.pop(done, ()):
            needs.remove(done)
            if not needs:
                ready.append(label)
    return set(ready)

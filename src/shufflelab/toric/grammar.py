"""Toric grammars: weighted pieces of sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.toric.notation import (
    NAME,
    Body,
    Names,
    Piece,
    check_piece,
    format_piece,
    is_unit,
    name_of,
    parse_pieces,
    slots_of,
)
from shufflelab.toric.rules import are_rules, format_rules, parse_rules
from shufflelab.toric.text import check_word


class Grammar(Mapping[Piece, int]):
    """A toric grammar: pieces of sentences, each with a whole weight.

    A piece is `(label, body)`. Its body is a tuple of words (`str`) and slots (`int`), and a slot
    is filled by any piece of that label. Label 0 marks a frame, which is a whole sentence. As a
    probabilistic context-free grammar, a piece has its weight over the total weight of its label.

    Parameters
    ----------
    weights : mapping of (int, tuple) to int
        The pieces and their weights, from 1.
    names : mapping of int to str, default=None
        Names for labels, such as `{1: "NP"}`. Only a named label may have a lone slot as a body.

    Attributes
    ----------
    names : dict of int to str
        The labels that have a name.

    Examples
    --------
    >>> grammar = Grammar.parse("2 [0 ]1 runs . \\n [1 Ann \\n [1 Bob")
    >>> grammar[0, (1, "runs", ".")], grammar.layers()
    (2, [[1]])
    >>> print(Grammar.parse("S -> NP runs . \\n NP -> Ann | Bob"))
    1 [0 ]NP runs .
    1 [NP Ann
    1 [NP Bob
    """

    def __init__(self, weights: Mapping[Piece, int], names: Names | None = None) -> None:
        self.names = dict(names or {})
        spellings = list(self.names.values())
        if len(set(spellings)) < len(spellings) or not all(map(NAME.fullmatch, spellings)):
            raise InputError("Each label needs a name of its own that starts with a letter.")
        for piece, weight in weights.items():
            check_piece(piece, self.names)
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
            raise InputError(
                f"The grammar has no piece for the slot ]{name_of(min(empty), names)}."
            )
        for _, cause in _unit_cycles(self, self.names):
            raise InputError(f"In the grammar, {cause}")

    @classmethod
    def parse(cls, text: str, *, balanced: bool = True, source: str = "Grammar") -> "Grammar":
        """Read pieces in brackets, as `str` writes them, or rules such as `S -> NP VP`.

        Parameters
        ----------
        text : str
            One piece or rule a line. Repeated ones add up.
        balanced : bool, default=True
            Refuse pieces unless each label has as much weight in them as in slots. The weights of
            rules are always ratios, and need no balance.
        source : str, default="Grammar"
            What to call the text in messages.

        Returns
        -------
        Grammar
        """
        weights: Counter[Piece] = Counter()
        lines: dict[Piece, int] = {}
        is_rules = are_rules(text)
        found, names = (parse_rules if is_rules else parse_pieces)(text, source)
        for line, piece, weight in found:
            weights[piece] += weight
            lines.setdefault(piece, line)
        if not any(label == 0 for label, _ in weights):
            raise InputError(f"{source} has no sentence frame, such as `1 [0 He is walking .`")
        for piece, cause in _faults(weights, names, balanced and not is_rules):
            raise InputError(f"{source}, line {lines[piece]}: {cause}")
        # By name, so that the order of the lines does not change a seed's draws.
        named = sorted(names.keys() - {0})
        new: dict[Any, int] = dict(zip(sorted(named, key=names.__getitem__), named, strict=True))
        renumbered = {
            (new.get(label, label), tuple(new.get(s, s) for s in body)): w
            for (label, body), w in weights.items()
        }
        return cls(renumbered, {new.get(label, label): name for label, name in names.items()})

    def as_rules(self) -> str:
        """The grammar as rules with weights, which `parse` reads.

        Examples
        --------
        >>> print(Grammar.parse("3 [0 ]1 runs \\n 2 [1 Ann \\n [1 Bob").as_rules())
        S -> X1 runs [3]
        X1 -> Ann [2] | Bob [1]
        """
        return format_rules(self, self.names)

    def __getitem__(self, piece: Piece) -> int:
        return self._weights[piece]

    def __iter__(self) -> Iterator[Piece]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __str__(self) -> str:
        return "\n".join(
            f"{weight} {format_piece(piece, self.names)}" for piece, weight in self.items()
        )

    def __repr__(self) -> str:
        return f"<Grammar of {len(self)} pieces>"

    def label_totals(self) -> Counter[int]:
        """The total weight of each label's pieces."""
        return _label_totals(self)

    def word_counts(self) -> Counter[str]:
        """How often each word stands in the pieces, counted by weight."""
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
    """Fill one level of slots, in reading order. The slides call this α.

    Parameters
    ----------
    frames : iterable of tuple
        Bodies: words, and slots as integers.
    fillers : mapping of int to sequence of tuple
        The t-th slot `]i` of the frames takes `fillers[i][t]`. Slots of other labels stay.

    Returns
    -------
    list of tuple

    Examples
    --------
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


def _faults(
    weights: Mapping[Piece, int], names: Names, balanced: bool
) -> Iterator[tuple[Piece, str]]:
    """What is wrong with a grammar as a whole, each with the first piece that shows it."""
    totals, slots = _label_totals(weights), _slot_counts(weights)
    for piece in weights:
        for slot in slots_of(piece[1]):
            if slot not in totals:
                name = name_of(slot, names)
                yield piece, f"no piece has the label [{name}, so nothing fills the slot ]{name}."
    finishing = _finishing_labels(weights)
    for piece in weights:
        if (label := piece[0]) and label not in finishing:
            name = name_of(label, names)
            yield piece, f"label {name} never ends: each of its pieces has a slot that recurs."
    yield from _unit_cycles(weights, names)
    for piece in weights if balanced else ():
        if (label := piece[0]) and totals[label] != slots[label]:
            name = name_of(label, names)
            cause = (
                f"the grammar is unbalanced: the pieces [{name} weigh {totals[label]:,} in all, "
                f"but the slots ]{name} weigh {slots[label]:,}. Mend the weights or, if they are "
                "only ratios, pass --unbalanced (in Python, balanced=False)."
            )
            yield piece, cause


def _unit_cycles(pieces: Iterable[Piece], names: Names) -> Iterator[tuple[Piece, str]]:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for label, body in filter(is_unit, pieces):
        sorter.add(label, *slots_of(body))
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        path = " -> ".join(name_of(label, names) for label in cycle)
        yield (cycle[0], (cycle[1],)), f"{path} goes round without adding a word. Drop one step."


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

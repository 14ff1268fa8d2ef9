"""The text parsed again under a draft, and the moves that need to know what fills each slot."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from math import log

import numpy as np
from scipy.special import xlogy

from shufflelab.toric.induction.draft import (
    FRAME,
    Change,
    Draft,
    Place,
    combined,
    head_of,
    slot_of,
)
from shufflelab.toric.induction.moves import share
from shufflelab.toric.parser import best_rules, make_trie


class Parses:
    """The best derivation of each distinct sentence, and in `draft` the pieces that they use.

    With `frugal`, each use of a piece pays its share of the piece's size, so that a rare piece
    gives way to others that can do its work.
    """

    def __init__(self, draft: Draft, text: Mapping[str, int], frugal: bool = False) -> None:
        pieces = self._pieces = list(draft.weights)
        trie, chains = make_trie(
            [ord(slot_of(piece)) for piece in pieces],
            [[-ord(s) if s < FRAME else ord(s) for s in piece[1:]] for piece in pieces],
            [
                log(weight / draft.totals[piece[0]]) - frugal * draft.size_of(piece) / weight
                for piece, weight in draft.weights.items()
            ],
        )
        rules, edges = best_rules(trie, list(text))
        # Reversed, a derivation has each piece after those that fill its slots, from the left.
        self._order = [piece for rule in rules[::-1].tolist() for piece in chains[rule][::-1]]
        self._slots = [[at for at, s in enumerate(piece) if s < FRAME] for piece in pieces]
        self._copies = list(text.values())[::-1]
        draft.budget.steps -= 200 + 10 * len(chains) + edges / 10 + sum(map(len, text)) / 2
        is_frame = np.array([piece[0] == FRAME for piece in pieces])[self._order]
        copies = np.array(self._copies)[np.cumsum(is_frame) - is_frame]
        self._uses = list(zip(self._order, copies.tolist(), strict=True))
        counts = np.bincount(self._order, copies, len(pieces)).astype(int).tolist()
        self.draft = draft.with_weights({p: n for p, n in zip(pieces, counts, strict=True) if n})

    @cached_property
    def fillers(self) -> dict[Place, dict[str, int]]:
        """How often each piece fills each slot of each piece."""
        tables: list[list[dict[int, int]]] = [
            [defaultdict(int) for _ in slots] for slots in self._slots
        ]
        done: list[int] = []
        for piece, copies in self._uses:
            for table in tables[piece][::-1]:
                table[done.pop()] += copies
            done.append(piece)
        self.draft.budget.steps -= len(self._uses) / 3
        return {
            (piece, at): {self._pieces[filler]: n for filler, n in table.items()}
            for piece, slots, row in zip(self._pieces, self._slots, tables, strict=True)
            for at, table in zip(slots, row, strict=True)
            if table
        }

    def without(self, slots: Container[str], units_only: bool = False) -> Draft:
        """The draft with these labels spelt out, except in frames; or with no unit piece."""
        weights: Change = defaultdict(int)
        done: list[str] = []
        for number, copies in self._uses:
            piece = self._pieces[number]
            is_open = len(piece) == 2 or not units_only
            for at in self._slots[number][::-1]:
                filler = done.pop()
                if is_open and piece[0] != FRAME and piece[at] in slots:
                    piece = piece[:at] + filler[1:] + piece[at + 1 :]
                else:
                    weights[filler] += copies
            if piece[0] == FRAME:
                weights[piece] += copies
            else:
                done.append(piece)
        self.draft.budget.steps -= len(self._uses) / 2
        return self.draft.with_weights(dict(weights))

    def narrowings(self, slot: str) -> Iterator[Change]:
        """Ways to mend a label that is too wide: split it, or spell it out in one place."""
        places = self.draft.places(slot)
        pieces = [head_of(slot) + body for body in self.draft.bodies[slot]]
        if len(pieces) < 2:
            return
        table = np.array([[self.fillers[p].get(piece, 0) for piece in pieces] for p in places])
        self.draft.budget.steps -= 100 + table.size / 5
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
        surprise = (xlogy(table, table / expected) - table + expected).round(6)
        for row in np.argsort(-surprise.sum(axis=1), kind="stable")[:3].tolist():
            place = places[row]
            if place[0][0] != FRAME and place[0] not in self.fillers[place]:
                yield self._spell_out(place, self.fillers[place])
                odd = pieces[np.argmax(surprise[row] * (table[row] > expected[row]))]
                if odd in self.fillers[place]:
                    yield self._spell_out(place, {odd: self.fillers[place][odd]})
            if len(places) > 1:
                for group in dict.fromkeys([(row,), _rows_like(table, row)]):
                    if 0 < len(group) < len(places):
                        yield from self._split(slot, [places[each] for each in group])

    def _spell_out(self, place: Place, fillers: Mapping[str, int]) -> Change:
        piece, at = place
        change: Change = defaultdict(int)
        for filler, copies in fillers.items():
            change[piece] -= copies
            change[filler] -= copies
            change[piece[:at] + filler[1:] + piece[at + 1 :]] += copies
        return change

    def _split(self, slot: str, places: list[Place]) -> Iterator[Change]:
        """Give these places a label of their own, which may share bodies with the old one."""
        draft, fresh = self.draft, self.draft.fresh_slot
        renamed: dict[str, str] = {}
        for piece, at in places:
            now = renamed.get(piece, piece)
            renamed[piece] = now[:at] + fresh + now[at + 1 :]
        change: Change = defaultdict(int)
        for piece, now in renamed.items():
            change[piece] -= draft.weights[piece]
            change[now] += draft.weights[piece]
        for place in places:
            for filler, copies in self.fillers[place].items():
                now = renamed.get(filler, filler)
                change[now] -= copies
                change[head_of(fresh) + now[1:]] += copies
        yield change
        if len(draft.bodies[slot]) > 2:
            for further in share(draft.after(change), slot, fresh):
                yield combined(change, further)


def _rows_like(table: np.ndarray, row: int) -> tuple[int, ...]:
    """The rows that are better fitted by this row's law than by the others', after two rounds."""
    inside = np.arange(len(table)) == row
    for _ in range(2):
        one, other = (table[rows].sum(axis=0) + 0.1 for rows in (inside, ~inside))
        inside = table @ np.log(one / one.sum() / (other / other.sum())) > 1e-9
    return tuple(np.flatnonzero(inside).tolist())

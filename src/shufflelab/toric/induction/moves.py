"""The moves that need only the pieces. Each gives the ways in which it can be made."""

from collections import defaultdict
from collections.abc import Iterator

from shufflelab.toric.induction.draft import FRAME, Change, Draft, Place, combined, head_of, is_slot

_MAX_FOLDS = 24

Cuts = list[tuple[str, list[Place]]]
"""Spans, the longer first, each with the places where it is to be cut out."""


def join(draft: Draft, first: str, second: str) -> Iterator[Change]:
    """Let two spans stand for each other: in a new class, or in the class that one of them is."""
    longer, shorter = sorted((first, second), key=len, reverse=True)
    if any(is_slot(span) and span not in draft.bodies for span in (longer, shorter)):
        return
    places = [_inner_places(draft, span) for span in (longer, shorter)]
    if is_slot(longer) and is_slot(shorter):
        yield from merge(draft, longer, shorter)
    for of_longer, of_shorter in _scopes(places[0], len(longer), places[1], len(shorter)):
        if of_longer and is_slot(shorter):
            yield _cut(draft, [(longer, of_longer)], shorter)
        if of_shorter and is_slot(longer):
            yield _cut(draft, [(shorter, of_shorter)], longer)
        if of_longer and of_shorter:
            yield _cut(draft, [(longer, of_longer), (shorter, of_shorter)], draft.fresh_slot)


def join_everywhere(draft: Draft, first: str, second: str) -> Change:
    """Put two words, or word classes, into one class wherever they stand."""
    first, second = sorted((first, second))
    if is_slot(second):
        return next(merge(draft, first, second))
    words = [(word, _inner_places(draft, word)) for word in (first, second) if not is_slot(word)]
    return _cut(draft, words, first if is_slot(first) else draft.fresh_slot)


def fold(draft: Draft, slot: str, body: str) -> Iterator[Change]:
    """Put a slot for one of its bodies everywhere, then for the bodies that this brings about.

    Recursion pays only after several such steps: `a a b b` becomes `a ]1 b`, and that is then
    found in `a a ]1 b b`.
    """
    change: Change = {}
    made: set[str] = set()
    for _ in range(_MAX_FOLDS if body in draft.bodies.get(slot, ()) else 0):
        step = _cut(draft, [(body, _inner_places(draft, body))], slot)
        if draft.has_unit_cycle(step):
            return
        yield (change := combined(change, step))
        made.update(p[1:] for p, more in step.items() if more > 0 and p[0] == head_of(slot))
        draft = draft.after(step)
        bodies = draft.bodies[slot]
        heaviest = sorted((b for b in bodies if b in made and b[1:]), key=lambda b: -bodies[b])
        if not (body := next((b for b in heaviest[:5] if len(draft.places(b)) > 1), "")):
            return


def gather(draft: Draft, before: str, after: str) -> Iterator[Change]:
    """Make one class of all that stands in one context: a new class, or the most similar one."""
    draft.budget.steps -= len(draft.weights) / 10
    found = {
        piece[len(before) : len(piece) - len(after)]: [(piece, len(before))]
        for piece in draft.weights
        if piece.startswith(before) and piece.endswith(after, len(before) + 1)
    }
    similar = max(draft.bodies, key=lambda slot: len(found.keys() & draft.bodies[slot].keys()))
    known = tuple(span for span in found if span in draft.bodies[similar])
    single = tuple(span for span in found if len(span) == 1)
    for spans in dict.fromkeys([tuple(found), single, known]):
        for slot in (draft.fresh_slot, similar)[: 1 + bool(known)] if spans[1:] else ():
            yield _cut(draft, [(span, found[span]) for span in spans if span != slot], slot)


def chunk(draft: Draft, span: str) -> Iterator[Change]:
    """Give a span a label of its own."""
    if places := _inner_places(draft, span):
        yield _cut(draft, [(span, places)], draft.fresh_slot)


def merge(draft: Draft, kept: str, lost: str) -> Iterator[Change]:
    """Make two labels one."""
    if kept not in draft.bodies or lost not in draft.bodies:
        return
    change: Change = defaultdict(int)
    head, lost_head = head_of(kept), head_of(lost)
    users = [piece for piece, _ in draft.places(lost)]
    for piece in dict.fromkeys([*users, *(lost_head + body for body in draft.bodies[lost])]):
        change[piece] -= draft.weights[piece]
        change[piece.replace(lost, kept).replace(lost_head, head)] += draft.weights[piece]
    change[head + kept] = 0
    yield change


def share(draft: Draft, first: str, second: str) -> Iterator[Change]:
    """Write the bodies that two labels have in common once: under one of them, or a new label."""
    bodies = draft.bodies
    common = [body for body in bodies.get(first, ()) if body in bodies.get(second, ())]
    for owner in (first, second, draft.fresh_slot) if common else ():
        change: Change = defaultdict(int)
        for slot in (first, second):
            for body in common if slot != owner else ():
                weight = bodies[slot][body]
                change[head_of(slot) + body] -= weight
                change[head_of(slot) + owner] += weight
                change[head_of(owner) + body] += weight
        yield change


def inline(draft: Draft, slot: str) -> Iterator[Change]:
    """Do without a label that has one body, or that is used in one place."""
    bodies, places = draft.bodies.get(slot, {}), draft.places(slot)
    if len(bodies) == 1 and is_slot(body := next(iter(bodies))):
        yield from merge(draft, body, slot)
    elif all(piece[0] != FRAME for piece, _ in places) and 1 in (len(bodies), len(places)):
        yield spelt_out(draft, slot)


def spelt_out(draft: Draft, slot: str) -> Change:
    """Put a label's bodies in place of its slots. It has one body, or one slot."""
    change: Change = defaultdict(int)
    bodies = draft.bodies[slot]
    for body, weight in bodies.items():
        change[head_of(slot) + body] -= weight
        for piece in dict(draft.places(slot)):
            copies = draft.weights[piece] if len(bodies) == 1 else weight
            change[piece] -= copies
            change[piece.replace(slot, body)] += copies
    return change


def absorb(draft: Draft, slot: str) -> Iterator[Change]:
    """Move a bracket: into a label goes the symbol that always stands beside it."""
    bodies, places = draft.bodies.get(slot, {}), draft.places(slot)
    if any(piece[0] == FRAME for piece, _ in places):
        return
    for side in (-1, 1):
        beside = {piece[at + side] if 0 < at + side < len(piece) else slot for piece, at in places}
        if len(beside) != 1 or slot in beside:
            continue
        before, after = (*beside, "")[::-side]
        head = head_of(slot)
        change: Change = defaultdict(int)
        for piece in dict.fromkeys([*dict(places), *(head + body for body in bodies)]):
            body = piece[1:].replace(before + slot + after, slot)
            if piece[0] == head:
                body = before + body + after
            change[piece] -= draft.weights[piece]
            change[piece[0] + body] += draft.weights[piece]
        yield change


def generalise(draft: Draft, slot: str, place: Place, length: int) -> Change:
    """Put a slot for the span at one place."""
    piece, at = place
    return _cut(draft, [(piece[at : at + length], [place])], slot)


def _inner_places(draft: Draft, span: str) -> list[Place]:
    return [place for place in draft.places(span) if place[0][0] != FRAME]


def _scopes(
    first: list[Place], first_length: int, second: list[Place], second_length: int
) -> Iterator[tuple[list[Place], list[Place]]]:
    """The places of two spans: all, those with neighbours that both have, and with one context.

    A word may belong to two classes, so a join cannot always hold everywhere.
    """
    yield first, second
    sizes = len(first), len(second)
    sides = [
        [(piece[at - 1], piece[at + length : at + length + 1] or piece[0]) for piece, at in places]
        for places, length in ((first, first_length), (second, second_length))
    ]
    lefts, rights = ({s[k] for s in sides[0]} & {s[k] for s in sides[1]} for k in (0, 1))
    first, second = (
        [p for p, (a, b) in zip(places, near, strict=True) if a in lefts and b in rights]
        for places, near in zip((first, second), sides, strict=True)
    )
    if sizes != (sizes := (len(first), len(second))):
        yield first, second
    one, other = (
        {(piece[:at], piece[at + length :]): (piece, at) for piece, at in places}
        for places, length in ((first, first_length), (second, second_length))
    )
    common = [context for context in one if context in other]
    if sizes != (len(common), len(common)):
        yield [one[context] for context in common], [other[context] for context in common]


def _cut(draft: Draft, cuts: Cuts, slot: str) -> Change:
    """Put the slot in these places, and the spans under its label. Overlaps are left alone."""
    change: Change = defaultdict(int)
    weights, head = draft.weights, head_of(slot)
    # A cut is padded to the span's length, so that the other places stay where they are.
    rewritten: dict[str, str] = {}
    for span, places in cuts:
        padded, own, copies = slot.ljust(len(span), "\0"), head + span, 0
        for piece, at in places:
            now = rewritten.get(piece, piece)
            if piece != own and now.startswith(span, at):
                rewritten[piece] = now[:at] + padded + now[at + len(span) :]
                copies += weights[piece]
        change[own] += copies
    for piece, now in rewritten.items():
        change[piece] -= weights[piece]
        change[now.replace("\0", "")] += weights[piece]
    return change

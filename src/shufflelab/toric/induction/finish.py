"""From the best draft to pieces in the slides' form: whole frames, and no unit piece."""

from collections import defaultdict
from collections.abc import Mapping

from shufflelab.toric.induction.draft import FRAME, Draft, head_of, is_slot, is_unit
from shufflelab.toric.induction.moves import generalise, spelt_out
from shufflelab.toric.induction.parses import Parses

# How many nats a generalisation may cost, if the piece already uses the class.
_DOUBT = 1.5
_PIECES_DOUBTED = 200


def finished(draft: Draft, text: Mapping[str, int]) -> Mapping[str, int]:
    """Labels that offer no choice, or that only stand for a whole sentence, are spelt out."""
    for slot in list(draft.bodies):
        if len(draft.bodies[slot]) == 1:
            draft = draft.after(spelt_out(draft, slot))
    draft = _given_the_doubt(draft)
    for slot in [piece[1] for piece in draft.weights if piece[0] == FRAME and is_slot(piece[1])]:
        if len(draft.places(slot)) == 1:
            draft = draft.after(spelt_out(draft, slot))
    if not any(map(is_unit, draft.weights)):
        return draft.weights
    parses = Parses(draft, text)
    weights = dict(parses.without(draft.bodies, units_only=True).weights)
    _spread(weights, {head_of(slot): _reached(draft, slot) for slot in draft.bodies})
    return weights


def _given_the_doubt(draft: Draft) -> Draft:
    """In a piece that uses a class, read a member of it as the class, if that costs little.

    One sentence cannot show whether `While I was walking , I saw Paul ]1` means any `]1`.
    """
    once = [piece for piece, weight in draft.weights.items() if weight == 1 and piece[0] != FRAME]
    for piece in once[:_PIECES_DOUBTED]:
        changes = [
            generalise(draft, slot, (piece, at), len(body))
            for slot in dict.fromkeys(filter(is_slot, piece))
            for body in draft.bodies[slot]
            if len(body) < len(piece) - 1 and (at := piece.find(body)) > 0
        ]
        if changes and draft.gain(best := max(changes, key=draft.gain)) > -_DOUBT:
            draft = draft.after(best)
    return draft


def _reached(draft: Draft, slot: str) -> dict[str, None]:
    """The bodies that a label has itself or through unit pieces."""
    slots = [slot]
    bodies: dict[str, None] = {}
    for each in slots:
        for body in draft.bodies[each]:
            if not is_slot(body):
                bodies[body] = None
            elif body not in slots:
                slots.append(body)
    return bodies


def _spread(weights: dict[str, int], allowed: Mapping[str, Mapping[str, None]]) -> None:
    """Give each label the bodies that it may have but never had in the text, where weights allow.

    Two labels trade one copy each, which keeps the balance and the word counts.
    """
    heads = defaultdict(list)
    for head, bodies in allowed.items():
        for body in bodies:
            heads[body].append(head)
    for head, bodies in allowed.items():
        for body in bodies:
            if head + body in weights:
                continue
            trades = (
                (giver, spare)
                for giver in heads[body]
                if weights.get(giver + body, 0) > 1
                for spare in bodies
                if weights.get(head + spare, 0) > 1 and spare in allowed[giver]
            )
            if trade := max(trades, key=lambda t: weights[head + t[1]], default=None):
                giver, spare = trade
                weights[head + body] = 1
                weights[head + spare] -= 1
                weights[giver + body] -= 1
                weights[giver + spare] = weights.get(giver + spare, 0) + 1

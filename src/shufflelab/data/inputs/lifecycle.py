"""Logs that record an activity several times, as when it starts and when it is complete."""

from collections import Counter
from collections.abc import Sequence

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import listed
from shufflelab.data.inputs.source import Source

TRANSITION = "lifecycle:transition"
_COMPLETE = "complete"


def chosen_events(
    cases: list[list[int]], transitions: Sequence[str], source: Source
) -> list[list[int]]:
    """Of each case's events, those of the transition that the user or the model names."""
    learned = source.learned_from
    wanted = source.layout.lifecycle or (learned.lifecycle if learned else None)
    if wanted is None or wanted.casefold() == "all":
        return cases
    found = _spelt(transitions)
    kept = [[row for row in rows if found[row] == wanted.casefold()] for rows in cases]
    if found and not any(kept):
        raise InputError(
            f"{source.path}: {source.layout.option('lifecycle')} is {wanted!r}, but {TRANSITION} "
            f"is only {listed(sorted(set(found)), 'or')}."
        )
    return kept


def repetition_warning(transitions: Sequence[str], source: Source) -> list[str]:
    """What to say if a start and an end would both be read as their activity."""
    layout = source.layout
    if layout.lifecycle or source.learned_from:
        return []
    counts = Counter(_spelt(transitions))
    if not (counts.pop(_COMPLETE, 0) and counts):
        return []
    return [
        f"{source.path}: an activity may be read twice or more, since {TRANSITION} is "
        f"{listed(sorted(counts), 'or')} in {counts.total():,} of {len(transitions):,} events. "
        f"To keep only the complete events, set {layout.setting('lifecycle', _COMPLETE)}; to "
        f"confirm that all count, {layout.setting('lifecycle', 'all')}."
    ]


def _spelt(transitions: Sequence[str]) -> list[str]:
    """An event without a transition is a whole activity."""
    return [transition.strip().casefold() or _COMPLETE for transition in transitions]

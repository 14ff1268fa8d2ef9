"""The example of O. Catoni, "Toric grammars, a new stochastic model" (slides, 26 March 2013).

It is joint work with T. Mainguy. The sentences and weights are theirs, with scanning errors mended;
the grouping is ours. Each sentence is an opening, then an ending, then a full stop.
"""

from shufflelab.toric.grammar import Grammar
from shufflelab.toric.text import Sentence, words_of

_GUY, _SHOP, _SPORT = "a clever guy", "doing some shopping", "not interested in sports"
_CROSS, _DRIVE, _RIDE = "crossing the street", "driving a car", "riding a horse"
_LAUGH, _RUN, _WALK = "laughing", "running", "walking"


def _too(*endings: str) -> list[str]:
    return [f"{ending} too" for ending in endings]


def _saw(doing: str, whom: str = "Paul") -> str:
    return f"While I was {doing} , I saw {whom}"


def _sentences(endings: dict[str, list[str]]) -> list[Sentence]:
    return [words_of(f"{opening} {end} .") for opening, ends in endings.items() for end in ends]


SENTENCES = _sentences(
    {
        "He is": [_GUY, _SHOP, _LAUGH, _SPORT, _WALK],
        "He likes": ["to walk in the streets"],
        "I am": [_DRIVE, *_too(_RIDE), _RUN],
        "Paul is": [_CROSS, _DRIVE, _RIDE, _WALK],
        "Peter is": [_WALK],
        _saw(_WALK): [_CROSS],
    }
)

LISTED = _sentences(
    {
        "He is": [_CROSS, _DRIVE, _RIDE, _RUN, *_too(_CROSS, _DRIVE, _SPORT, _RIDE, _RUN, _WALK)],
        "I am": [
            *(_GUY, _CROSS, _SHOP, _LAUGH, _SPORT, _RIDE, _WALK),
            *_too(_CROSS, _DRIVE, _LAUGH, _WALK),
        ],
        "Paul is": [
            *(_GUY, _SHOP, _LAUGH, _SPORT, _RUN),
            *_too(_GUY, _DRIVE, _SPORT, _RIDE, _RUN, _WALK),
        ],
        "Peter is": [
            *(_GUY, _CROSS, _SHOP, _DRIVE, _LAUGH, _SPORT, _RIDE, _RUN),
            *_too(_DRIVE, _RIDE, _RUN),
        ],
        _saw(_GUY): [_CROSS, _RUN, _WALK],
        _saw(_CROSS): [_CROSS, _RIDE, _RUN, _WALK],
        _saw(_CROSS, "Peter"): [_WALK],
        _saw(_SHOP): [_RIDE, _WALK],
        _saw(_DRIVE): [_CROSS, _SHOP, _RIDE, _WALK, *_too(_SHOP)],
        _saw(f"{_LAUGH} too", "Peter"): [_CROSS],
        _saw(_SPORT): [_DRIVE, _RIDE],
        _saw(_RIDE): [_DRIVE, _RUN, _WALK, *_too(_DRIVE)],
        _saw(_RIDE, "Peter"): [_SPORT],
        _saw(_RUN): [_GUY, _LAUGH, _SPORT, _WALK],
        _saw(_WALK): [_DRIVE, _LAUGH, _SPORT, _RIDE, _RUN, _WALK, *_too(_CROSS)],
        _saw(_WALK, "Peter"): [_SPORT, _WALK],
    }
)
"""79 of the new sentences that the slides list."""


def _grammar() -> Grammar:
    subject, too, the, name, doing, in_, i, a = range(1, 9)
    saw = ("While", i, "was", doing, ",", i, "saw", name)
    # Each of these is a piece, and a frame after a subject: (weight as a piece, as a frame).
    doings: dict[tuple[str | int, ...], tuple[int, int]] = {
        ("walking",): (34, 6),
        ("crossing", the, "street"): (16, 4),
        ("driving", a, "car"): (16, 4),
        ("riding", a, "horse"): (16, 2),
        (a, "clever", "guy"): (8, 2),
        ("doing", "some", "shopping"): (8, 2),
        ("not", "interested", in_, "sports"): (8, 2),
        ("laughing",): (8, 2),
        ("running",): (8, 2),
    }
    # Likewise: (weight as a subject, as a frame before a doing).
    subjects: dict[tuple[str | int, ...], tuple[int, int]] = {
        ("He", "is"): (10, 40),
        ("Paul", "is"): (8, 28),
        (i, "am"): (6, 24),
        ("Peter", "is"): (2, 7),
        saw: (2, 8),
    }
    return Grammar(
        {
            **{(doing, body): weight for body, (weight, _) in doings.items()},
            **{(0, (subject, *body, ".")): weight for body, (_, weight) in doings.items()},
            **{(subject, body): weight for body, (weight, _) in subjects.items()},
            **{(0, (*body, doing, ".")): weight for body, (_, weight) in subjects.items()},
            (0, ("He", "likes", "to", "walk", in_, the, "streets", ".")): 10,
            (0, (subject, "riding", a, "horse", too, ".")): 2,
            (0, (name, "is", doing, ".")): 5,
            (doing, (doing, "too")): 8,
            (name, ("Paul",)): 14,
            (name, ("Peter",)): 1,
            (too, ("too",)): 2,
            (the, ("the",)): 30,
            (in_, ("in",)): 20,
            (i, ("I",)): 50,
            (a, ("a",)): 50,
        }
    )


GRAMMAR = _grammar()


def recursive_example(longest: int = 60) -> Grammar:
    """The frame `a^m ]1` has probability 2^-m, exactly so up to m = `longest`."""
    frames = {(0, ("a",) * m + (1,)): 2 ** max(longest - m, 0) for m in range(1, longest + 2)}
    return Grammar({**frames, (1, ("b",)): 1, (1, ("a", "b")): 1})

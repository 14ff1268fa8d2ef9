"""The classifiers of an XES log, which say what attributes make up an event's symbol."""

import re
from collections.abc import Set

from shufflelab.data.inputs.labels import listed
from shufflelab.data.inputs.source import Source

NAME = "concept:name"
_KEY = re.compile(r"'[^']+'|\S+")
_MOST_WORDS = 10


def choose_classifier(
    declared: dict[str, str], present: Set[str], named: str | None, source: Source
) -> tuple[list[str], list[str]]:
    """The attributes of a symbol, and a warning if the log offers others.

    They are as `named`, as in training, or as first declared. `declared` has the keys of each
    classifier by its name, and `present` the attributes that the events have.
    """
    if named:
        is_classifier = named in declared and named not in present
        return _keys(declared[named], present) if is_classifier else [named], []
    if source.learned_from or source.layout.classifier:
        return list((source.learned_from or source.layout).classifier or [NAME]), []
    if not declared:
        return [NAME], []
    first, *others = declared
    keys = _keys(declared[first], present)
    if NAME in present and NAME not in keys and not others:
        others = [NAME]
    if not others:
        return keys, []
    made_of = "" if keys == [first] else f", which is {listed(keys)}"
    return keys, [
        f"{source.path}: the symbols come from the classifier {first!r:.60}{made_of}. "
        f"For {listed(others, 'or')}, set {source.layout.option('event_column')}."
    ]


def _keys(text: str, present: Set[str]) -> list[str]:
    """A classifier's keys, less those that no event has, which tell no events apart.

    A key with a space belongs in single quotes, which some programs leave out. So words are joined
    where that gives an attribute, as OpenXES does.
    """
    words = [word.strip("'") for word in _KEY.findall(text)]
    # For each place, the keys that account for most of the words from there on.
    best: dict[int, list[str]] = {len(words): []}
    for start in reversed(range(len(words))):
        ends = range(start + 1, min(start + _MOST_WORDS, len(words)) + 1)
        joined = {end: " ".join(words[start:end]) for end in ends}
        choices = [[key, *best[end]] for end, key in joined.items() if key in present]
        best[start] = max([*choices, best[start + 1]], key=lambda keys: len(" ".join(keys).split()))
    return best[0] or words

"""From labels as typed to two classes."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten
from shufflelab.data.formats.records import Layout, Records
from shufflelab.learners.labels import known_positive, spelling

KNOWN_LABELS = frozenset({"1", "0", "-1", "true", "false", "yes", "no"})
_LISTED = 4


class Classes(NamedTuple):
    """The two labels as the user spells them. Index it by whether a string is positive."""

    negative: str
    positive: str


@lru_cache(maxsize=1024)
def spell(label: str) -> str:
    """Like `spelling`, and blind to a spreadsheet's minus sign and decimal comma too."""
    return spelling(re.sub(r"(?<=\d),(?=0+\s*$)", ".", label.replace("−", "-")))


def find_classes(records: Records, positive: str | None, layout: Layout) -> Classes:
    spelt = _spelt(records)
    counts = Counter(spelt)
    ranked = [label for label, _ in counts.most_common()]
    typed = [records.labels[spelt.index(label)].strip() for label in ranked[:_LISTED]]
    if len(counts) == 1:
        raise InputError(
            f"{records.path}, lines {records.lines[0]} to {records.lines[-1]}: every label is "
            f"{shorten(typed[0])}, so there is only one class. Learning needs two."
        )
    if len(counts) > 2:
        listed = [f"{shorten(t)} ({counts[s]:,})" for t, s in zip(typed, ranked, strict=False)]
        raise records.error(
            spelt.index(ranked[2]),
            f"the label {shorten(typed[2])} makes a third class, but learning needs exactly two. "
            f"The labels are {', '.join(listed + ['…'] * (len(counts) > _LISTED))}.",
        )
    pair, option = " and ".join(map(shorten, typed)), layout.option("positive")
    flags = known_positive(ranked) if positive is None else [spell(positive) == s for s in ranked]
    if flags is None:
        raise InputError(
            f"{records.path}: the labels are {pair}. "
            f"Name the one whose strings hold the pattern with {option}."
        )
    if not any(flags):
        raise InputError(f"{records.path}: {option} is {positive!r}, but the labels are {pair}.")
    return Classes(typed[flags.index(False)], typed[flags.index(True)])


def positive_flags(records: Records, classes: Classes) -> list[bool]:
    """For each string, whether it is positive. Any known pair stands in for any other."""
    spelt = _spelt(records)
    meaning = {spell(classes.negative): False, spell(classes.positive): True}
    present = list(dict.fromkeys(spelt))
    ours, theirs = known_positive(list(meaning)), known_positive(present)
    if ours and theirs:
        meaning = {label: flag == ours[1] for label, flag in zip(present, theirs, strict=True)}
    for label in present:
        if label not in meaning:
            index = spelt.index(label)
            pair = " or ".join(map(shorten, reversed(classes)))
            cause = f"the label is {shorten(records.labels[index])}, not {pair} as in training."
            raise records.error(index, cause)
    return [meaning[label] for label in spelt]


def _spelt(records: Records) -> list[str]:
    spelt = list(map(spell, records.labels))
    if missing := spelt.count(""):
        more = f", as it is for {missing - 1:,} more" * (missing > 1)
        cause = f"the label is missing{more}. Add it, or remove the row."
        raise records.error(spelt.index(""), cause)
    return spelt

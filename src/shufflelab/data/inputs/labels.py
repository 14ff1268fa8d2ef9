"""From labels as typed to classes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Self

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten
from shufflelab.common.words import in_a_row
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Records
from shufflelab.learners.labels import KNOWN_PAIRS, known_positive, spelling

KNOWN_LABELS = frozenset(label for pair in KNOWN_PAIRS for label in pair)
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0_]+[!?]|N/?[AVD])|Err:\d{3}", re.IGNORECASE)
_NO_VALUE = frozenset(["n/a", "n.a.", "na", "nan", "-nan", "<na>", "nat", "null", r"\n", "?", "--"])
# These can be real classes, so they are refused only beside a pair such as yes and no.
_DOUBTFUL = frozenset(["none", "unknown", "missing", "tbd", "."])
_TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totaal|totale|sum|summe|gesamt|count|average|mean)\b\W*",
    re.IGNORECASE,
)
_LISTED = 6
_MANY_LONE_LABELS = 10


@dataclass(frozen=True)
class Classes:
    """The classes of a sample, as the user spells them.

    Attributes
    ----------
    names : tuple of str
        The negative and then the positive class, if there is a positive one; otherwise sorted.
    positive : str or None
        The class whose strings hold the pattern, if that is known.
    others : tuple of str
        With one class against the rest, the labels that make up the rest.

    Examples
    --------
    >>> Classes.pair("ham", "spam")
    Classes(names=('ham', 'spam'), positive='spam', others=())
    """

    names: tuple[str, ...]
    positive: str | None = None
    others: tuple[str, ...] = ()

    @classmethod
    def pair(cls, negative: str, positive: str) -> Self:
        return cls((negative, positive), positive)

    @property
    def typed(self) -> tuple[str, ...]:
        """Every label that a file may hold."""
        return (*self.names, *self.others)


@lru_cache(maxsize=4096)
def spell(label: str) -> str:
    """One spelling for labels that mean the same, whatever a spreadsheet or pandas did to them.

    >>> [spell(label) for label in (" Yes", "+1", "2.0", "2,0", "−1", "Class  A")]
    ['yes', '1', '2', '2', '-1', 'class a']
    """
    text = " ".join(unicodedata.normalize("NFKC", label).replace("−", "-").split())
    if re.fullmatch(r"[+-]?[0-9]{1,18}[.,]0+|\+[0-9]{1,18}", text):
        text = str(int(Decimal(text.replace(",", "."))))
    return spelling(text)


def is_spreadsheet_error(cell: str) -> bool:
    """Whether this is what a failed formula leaves, such as `#DIV/0!`."""
    return bool(_SPREADSHEET_ERROR.fullmatch(cell))


def is_no_value(cell: str) -> bool:
    """Whether this is how programs write a missing value, such as `NA` or `null`."""
    return spell(cell) in _NO_VALUE


def find_classes(
    records: Records, positive: str | None, layout: Layout
) -> tuple[Classes, list[str]]:
    """The classes of a training file, and warnings about them."""
    spelt = _spelt(records)
    counts = Counter(spelt)
    typed = dict(zip(reversed(spelt), map(str.strip, reversed(records.labels)), strict=True))
    if len(counts) == 1:
        raise InputError(
            f"{records.path}, lines {records.lines[0]} to {records.lines[-1]}: every label is "
            f"{shorten(typed[spelt[0]])}, so there is only one class. Learning needs two."
        )
    kept = {spell(label) for label in (positive, *(layout.keep_label or ())) if label}
    if len(counts) > 2 or positive is None:
        _refuse_missing_values(records, spelt, counts, kept, layout)
    warnings = _merged_spellings(records, typed) + _possible_totals(records)
    if len(counts) > 2:
        _refuse_totals(records, spelt, counts, kept)
        warnings += _check_strays(records, spelt, counts, typed, kept, layout)
    return named_classes(typed, positive, records.path, layout), warnings


def named_classes(
    typed: dict[str, str], positive: str | None, path: Path, layout: Layout
) -> Classes:
    """`typed` has each class as the user spells it, under its `spell`."""
    ranked = sorted(typed, key=_natural_order)
    if positive is not None:
        chosen = spell(positive)
        if chosen not in typed:
            option, labels = layout.option("positive"), listed(typed[label] for label in ranked)
            raise InputError(f"{path}: {option} is {positive!r}, but the labels are {labels}.")
    elif flags := known_positive(ranked):
        chosen = ranked[flags.index(True)]
    else:
        return Classes(tuple(typed[label] for label in ranked))
    name, rest = typed[chosen], tuple(typed[label] for label in ranked if label != chosen)
    if len(rest) == 1:
        return Classes.pair(rest[0], name)
    return Classes((f"not {name}", name), name, rest)


def class_codes(records: Records, classes: Classes) -> list[int]:
    """For each string, the index of its class. Any known pair stands in for any other."""
    spelt = _spelt(records)
    codes = {spell(name): code for code, name in enumerate(classes.names)}
    present = list(dict.fromkeys(spelt))
    ours, theirs = known_positive(list(codes)), known_positive(present)
    if ours and theirs:
        codes = {label: ours.index(flag) for label, flag in zip(present, theirs, strict=True)}
    codes |= dict.fromkeys(map(spell, classes.others), 0)
    for label in present:
        if label not in codes:
            index = spelt.index(label)
            known = listed(classes.typed[::-1] if classes.positive else classes.names, "or")
            cause = f"the label is {shorten(records.labels[index])}, not {known} as in training."
            raise records.error(index, cause)
    return [codes[label] for label in spelt]


def listed(labels: Iterable[str], last: str = "and") -> str:
    """Labels for a message, as in `'a', 'b' and 'c'`."""
    shown = list(map(shorten, labels))
    if len(shown) > _LISTED:
        shown[_LISTED - 1 :] = [f"{len(shown) - _LISTED + 1:,} more"]
    return in_a_row(shown, last)


def _natural_order(label: str) -> tuple[bool, int, str]:
    is_number = re.fullmatch(r"-?[0-9]{1,18}", label)
    return not is_number, int(label) if is_number else 0, label


def _spelt(records: Records) -> list[str]:
    spelt = list(map(spell, records.labels))
    if missing := spelt.count(""):
        more = f", as it is for {missing - 1:,} more" if missing > 1 else ""
        cause = f"the label is missing{more}. Add it, or remove the row."
        raise records.error(spelt.index(""), cause)
    return spelt


def _refuse_missing_values(
    records: Records, spelt: list[str], counts: Counter[str], kept: set[str], layout: Layout
) -> None:
    has_pair = bool(known_positive([label for label in counts if label not in _DOUBTFUL]))
    for label in (label for label in counts if label not in kept):
        is_dash = label in ("-", "–", "—") and "+" not in counts
        is_doubtful = label in _DOUBTFUL and has_pair and len(counts) > 2
        if label in _NO_VALUE or is_spreadsheet_error(label) or is_dash or is_doubtful:
            index = spelt.index(label)
            typed = records.labels[index].strip()
            raise records.error(
                index,
                f"the label {shorten(typed)} marks a missing value, and is no class. Fill it in or "
                f"remove the row; if it is a class, set {layout.setting('keep_label', typed)}.",
            )


def _refuse_totals(
    records: Records, spelt: list[str], counts: Counter[str], kept: set[str]
) -> None:
    for index, label in enumerate(spelt):
        if counts[label] > 1 or label in kept:
            continue
        cells = [label, *(column[index].strip() for _, column in records.columns)]
        is_named = any(map(_TOTAL.fullmatch, cells))
        if is_named or (index == len(spelt) - 1 and _is_sum(label, spelt[:-1])):
            cause = f"this looks like a row of totals, with the label {shorten(label)}."
            raise records.error(index, f"{cause} Remove the row.")


def _possible_totals(records: Records) -> list[str]:
    """A total can equal a real label, so a last row that is named like one gets a warning."""
    for _, cells in records.columns:
        if _TOTAL.fullmatch(cells[-1].strip()) and cells.count(cells[-1]) == 1:
            cause = (
                f"the row with {shorten(cells[-1])} is read as data. Remove it if it is a total."
            )
            return [str(records.error(-1, cause))]
    return []


def _is_sum(label: str, others: list[str]) -> bool:
    """Whether the label is what a spreadsheet makes of the others: their count or their sum."""
    if not all(re.fullmatch(r"-?[0-9]{1,18}", text) for text in {label, *others}):
        return label == str(len(others))
    numbers = list(map(int, others))
    return int(label) in (len(numbers), sum(numbers)) and int(label) > max(numbers) + 1


def _check_strays(
    records: Records,
    spelt: list[str],
    counts: Counter[str],
    typed: dict[str, str],
    kept: set[str],
    layout: Layout,
) -> list[str]:
    """Refuse labels that are slips, not further classes; warn of classes with a single string."""
    lone = [label for label, count in counts.items() if count == 1]
    if len(lone) >= _MANY_LONE_LABELS and 2 * len(lone) > len(spelt):
        raise InputError(
            f"{records.path}: {len(lone):,} of {len(spelt):,} strings have a label of their own, "
            f"such as {shorten(typed[lone[0]])}. Name a column of classes with "
            f"{layout.option('label_column')}."
        )
    ranked = [label for label, _ in counts.most_common()]
    is_mixed = set(counts) <= KNOWN_LABELS | {"y", "n", "t", "f"} and (
        set(counts) & {"yes", "no", "true", "false"}
    )
    pair = next((pair for pair in KNOWN_PAIRS if counts.keys() >= set(pair)), ())
    rest = [label for label in ranked if label not in pair]
    slips = [label for label in lone if label.endswith(".") and label[:-1] in counts]
    if is_mixed or (pair and counts[rest[0]] == 1):
        slips = rest if pair else ranked[2:]
    if slips := [label for label in slips if label not in kept]:
        place = "a third" if len(counts) == 3 else "one more"
        found = ", ".join(f"{shorten(typed[s])} ({counts[s]:,})" for s in ranked[:_LISTED])
        raise records.error(
            spelt.index(slips[0]),
            f"the label {shorten(typed[slips[0]])} makes {place} class, but looks like a slip. "
            f"The labels are {found}. Correct it or remove the row; if it is a class, set "
            f"{layout.setting('keep_label', typed[slips[0]])}.",
        )
    if not lone:
        return []
    cause = f"no other string has the label {shorten(typed[lone[0]])}. Is it a class, or a slip?"
    return [str(records.error(spelt.index(lone[0]), cause))]


def _merged_spellings(records: Records, typed: dict[str, str]) -> list[str]:
    """A warning for the first label that was taken for another one by its letter case."""
    for label in dict.fromkeys(map(str.strip, records.labels)):
        first = typed[spell(label)]
        if label != first and label.lower() == first.lower() and spell(label) not in KNOWN_LABELS:
            return [f"{records.path}: the labels {listed([first, label])} are read as one class."]
    return []

"""A user's labelled strings as a study's corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from statistics import median_low
from typing import Any, NamedTuple

from shufflelab.common.errors import InputError
from shufflelab.data.corpus import Corpus, CorpusSources
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Symbols
from shufflelab.data.reading import LabelledStrings, read_sample


class _Part(NamedTuple):
    """The strings that a study keeps of a sample, and their classes' numbers."""

    sample: LabelledStrings
    strings: list[Symbols]
    codes: list[int]


def labelled_strings(
    sources: CorpusSources,
    roles: list[str],
    positive: str | None,
    layout: dict[str, Any],
    distinct: bool = False,
) -> Corpus:
    """`roles` has the study's key for each of the files."""
    files = dict(zip(roles, sources.files, strict=True))
    options = Layout(**layout, in_study=True)
    sample = read_sample(files["file"], files.get("negatives"), options, positive)
    train = _distinct(sample) if distinct else _whole(sample)
    if lost := set(sample.codes) - set(train.codes):
        raise InputError(
            f"corpus.distinct: every string labelled {sample.classes.names[min(lost)]!r} has "
            "another label at least as often, so that class would vanish. Remove the key."
        )
    parts = {"all": train}
    if "test_file" in files:
        paths = files["test_file"], files.get("test_negatives")
        held_out = read_sample(*paths, sample.layout, classes=sample.classes)
        seen = set(map(hashable, train.strings))
        test = _distinct(held_out, seen) if distinct else _whole(held_out)
        if not test.strings:
            raise InputError("corpus.distinct: every test string is in the training set too.")
        parts = {"train": train, "test": test}
    return Corpus(
        {name: _content(part) for name, part in parts.items()},
        [{"part": name} | _statistics(part) for name, part in parts.items()],
    )


def hashable(string: Symbols) -> Hashable:
    return string if isinstance(string, str) else tuple(string)


def _whole(sample: LabelledStrings) -> _Part:
    return _Part(sample, sample.strings, sample.codes)


def _distinct(sample: LabelledStrings, seen: Collection[Hashable] = ()) -> _Part:
    """Each string that is not in `seen` once, with its commonest label; of equals, the first."""
    votes: dict[Hashable, Counter[int]] = defaultdict(Counter)
    strings = {}
    for string, code in zip(sample.strings, sample.codes, strict=True):
        if (key := hashable(string)) not in seen:
            strings[key] = string
            votes[key][code] += 1
    return _Part(sample, [*strings.values()], [c.most_common(1)[0][0] for c in votes.values()])


def _content(part: _Part) -> dict[str, Any]:
    """Results hold a digest of this, so the form for two classes must never change."""
    classes = part.sample.classes
    if len(classes.names) > 2:
        return {"strings": part.strings, "classes": part.codes}
    if classes.positive is None:
        raise InputError(
            f"{part.sample.files[0].path}: the labels are {classes.names[0]!r} and "
            f"{classes.names[1]!r}. Name the positive one with corpus.positive."
        )
    return {"strings": part.strings, "positive": list(map(bool, part.codes))}


def _statistics(part: _Part) -> dict[str, Any]:
    classes, lengths = part.sample.classes, list(map(len, part.strings))
    counts = Counter(part.codes)
    sizes: dict[str, Any] = {"positive_label": classes.positive, "positives": counts[1]}
    if classes.positive is None:
        # In the order of their numbers, which are all that learners and result tables see.
        listed = (f"{name} ({counts[code]:,})" for code, name in enumerate(classes.names))
        sizes = {"classes": ", ".join(listed)}
    return {
        "file": part.sample.files[0].path.name,
        "strings": len(lengths),
        "distinct": len(set(map(hashable, part.strings))),
        **sizes,
        "symbols": len(set().union(*part.strings)),
        "median_length": median_low(lengths),
        "longest": max(lengths),
        "warning": " ".join(part.sample.warnings) or None,
    }

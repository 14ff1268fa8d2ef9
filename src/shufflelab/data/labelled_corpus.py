"""A user's labelled strings as a study's corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.data.corpus import Corpus, CorpusSources
from shufflelab.data.grouping import grouping_of, hashable, refuse_few_groups
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Symbols
from shufflelab.data.reading import LabelledStrings, read_sample


class Part(NamedTuple):
    """The strings that a study keeps of a sample, by their places in it, and their classes."""

    sample: LabelledStrings
    rows: list[int]
    codes: list[int]

    @property
    def strings(self) -> list[Symbols]:
        return [self.sample.strings[row] for row in self.rows]


def labelled_strings(
    sources: CorpusSources,
    roles: list[str],
    positive: str | None,
    layout: dict[str, Any],
    distinct: bool = False,
    split_copies: bool = False,
    folds: int = 0,
) -> Corpus:
    """There must be groups for `folds` folds. `roles` is as in `read_parts`."""
    options = Layout(**layout, in_study=True)
    parts = read_parts(list(zip(roles, sources.files, strict=True)), options, positive, distinct)
    sample = next(iter(parts.values())).sample
    refuse_few_groups(sample, grouping_of(sample, split_copies), folds)
    content = {
        name: _content(part) | _names(part) | _for_splits(part, split_copies)
        for name, part in parts.items()
    }
    return Corpus(content, [{"part": name} | _statistics(part) for name, part in parts.items()])


def read_parts(
    files: list[tuple[str, Path]], layout: Layout, positive: str | None, distinct: bool
) -> dict[str, Part]:
    """The part "all" or, with a test file, "train" and "test".

    Each file comes with its role: the study's key, followed by `/` if it is one class of several.
    """
    given: dict[str, Any] = dict(files)
    for key in ("file", "test_file"):
        given.setdefault(key, [path for role, path in files if role == f"{key}/"])
    sample = read_sample(given["file"], given.get("negatives"), layout, positive)
    train, option = _distinct(sample) if distinct else _whole(sample), layout.option("distinct")
    if lost := set(sample.codes) - set(train.codes):
        raise InputError(
            f"{option}: every string labelled {sample.classes.names[min(lost)]!r} has "
            "another label at least as often, so that class would vanish. Remove the key."
        )
    if not given["test_file"]:
        return {"all": train}
    paths = given["test_file"], given.get("test_negatives")
    held_out = read_sample(*paths, sample.layout, classes=sample.classes)
    test = _distinct(held_out, set(map(hashable, train.strings))) if distinct else _whole(held_out)
    if not test.rows:
        raise InputError(f"{option}: every test string is in the training set too.")
    return {"train": train, "test": test}


def _whole(sample: LabelledStrings) -> Part:
    return Part(sample, list(range(len(sample.codes))), sample.codes)


def _distinct(sample: LabelledStrings, seen: Collection[Hashable] = ()) -> Part:
    """Each string that is not in `seen` once, with its commonest label; of equals, the first."""
    votes: dict[Hashable, Counter[int]] = defaultdict(Counter)
    firsts: dict[Hashable, int] = {}
    for row, (string, code) in enumerate(zip(sample.strings, sample.codes, strict=True)):
        if (key := hashable(string)) not in seen:
            firsts.setdefault(key, row)
            votes[key][code] += 1
    return Part(sample, [*firsts.values()], [c.most_common(1)[0][0] for c in votes.values()])


def _for_splits(part: Part, split_copies: bool) -> dict[str, Any]:
    """The strings' places in the file, groups and times, each only where it says something."""
    rows = np.array(part.rows)
    grouping, about = grouping_of(part.sample, split_copies).take(rows), dict[str, Any]()
    if len(rows) < len(part.sample.codes):
        about["rows"] = part.rows
    if (members := grouping.members(len(rows))).max() + 1 < len(rows):
        about["groups"] = members.tolist()
    if names := part.sample.groups:
        about["group_names"] = [names[row] for row in part.rows]
    if grouping.times is not None:
        about["times"] = grouping.times.tolist()
    return about


def _content(part: Part) -> dict[str, Any]:
    if len(part.sample.classes.names) > 2:
        return {"strings": part.strings, "classes": part.codes}
    part.sample.require_positive_class()
    return {"strings": part.strings, "positive": list(map(bool, part.codes))}


def _names(part: Part) -> dict[str, Any]:
    """The classes as the user spells them, unless they are called by their numbers."""
    names = list(part.sample.classes.names)
    return {} if names == list(map(str, range(len(names)))) else {"names": names}


def _statistics(part: Part) -> dict[str, Any]:
    classes, lengths = part.sample.classes, list(map(len, part.strings))
    counts = Counter(part.codes)
    sizes: dict[str, Any] = {
        "negative_label": classes.names[0],
        "positive_label": classes.positive,
        "positives": counts[1],
    }
    if classes.positive is None:
        # In the order of their numbers, which are all that learners see.
        listed = (f"{name} ({counts[code]:,})" for code, name in enumerate(classes.names))
        sizes = {"classes": ", ".join(listed)}
    files = part.sample.files
    return {
        "file": files[0].path.name if len(files) <= 2 else f"{len(files)} files",
        "strings": len(lengths),
        "distinct": len(set(map(hashable, part.strings))),
        **({"groups": len(set(part.sample.groups))} if part.sample.groups else {}),
        **sizes,
        "symbols": len(set().union(*part.strings)),
        "median_length": median_low(lengths),
        "longest": max(lengths),
        "warning": " ".join(part.sample.warnings) or None,
    }

"""Which of a user's strings must stay on one side of a split, and which came first."""

from collections.abc import Hashable, Iterable

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import line_error, shorten
from shufflelab.common.words import counted
from shufflelab.data.inputs.order import time_ranks
from shufflelab.data.inputs.records import Symbols
from shufflelab.data.reading import LabelledStrings
from shufflelab.learners.folds import Grouping, Rows, most_folds


def hashable(string: Symbols) -> Hashable:
    return string if isinstance(string, str) else tuple(string)


def grouping_of(sample: LabelledStrings, split_copies: bool) -> Grouping:
    """Groups that share a string become one, unless `split_copies` is set."""
    groups = _numbered(sample.groups) if sample.groups else None
    if not split_copies:
        copies = _numbered(map(hashable, sample.strings))
        groups = copies if groups is None else _connected(groups, copies)
    return Grouping(groups, _times(sample) if sample.layout.time_column else None)


def refuse_few_groups(sample: LabelledStrings, grouping: Grouping, folds: int) -> None:
    """Refuse a group column with which the strings cannot be dealt into this many folds."""
    if not sample.groups or not folds:
        return
    codes, layout = np.array(sample.codes), sample.layout
    members, named = grouping.members(len(codes)), len(set(sample.groups))
    count, option = int(members.max()) + 1, layout.option("group_column")
    if count >= folds and most_folds(codes, grouping) >= 2:
        return
    # The first string of the class that has the fewest groups.
    row = sample.codes.index(min(set(sample.codes), key=lambda c: len(set(members[codes == c]))))
    if count < folds:
        cause = f"there are too few groups for {folds} folds: only {count:,}."
        remedy = f"Lower {layout.option('folds')}, or name a finer {option}."
    else:
        label, group = shorten(sample.labels[row]), shorten(sample.groups[row])
        cause = (
            f"there are too few groups: every string labelled {label} is with the group {group}."
        )
        remedy = f"A class needs two, to train and to test on. Name a finer {option}."
    if count < named:
        cause += f" Copies of strings join the file's {counted(named, 'group')} into {count:,}."
        remedy = f"If the copies are real draws, set {layout.switch('split_copies', True)}."
    raise sample.error(row, f"{cause} {remedy}")


def _numbered(keys: Iterable[Hashable]) -> Rows:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _connected(groups: Rows, copies: Rows) -> Rows:
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    size = len(groups)
    links = coo_matrix((np.ones(size), (groups, size + copies)), shape=(2 * size, 2 * size))
    return connected_components(links, directed=False)[1][groups]


def _times(sample: LabelledStrings) -> Rows:
    """Each string's rank in time. A case has that of its earliest event."""
    cells = [(file.path, time) for file in sample.files for own in file.times for time in own]

    def error(row: int, cause: str) -> InputError:
        return line_error(cells[row][0], cells[row][1].line, cause)

    texts, has_comma = [time.text for _, time in cells], sample.files[0].has_decimal_comma
    ranks = time_ranks(texts, error, sample.layout, has_comma)
    starts = np.cumsum([0, *(len(own) for file in sample.files for own in file.times)])[:-1]
    return np.minimum.reduceat(ranks, starts)

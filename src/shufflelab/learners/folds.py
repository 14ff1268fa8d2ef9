"""Dividing labelled strings between training and test, for `learn`, for studies and for tuning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.strings import String

TEST_SHARE = 0.2

Rows = NDArray[np.intp]

_SEEDS = 2**32


class Fold(NamedTuple):
    train: Rows
    test: Rows


@dataclass(frozen=True)
class Grouping:
    """What a split must respect. Each array has a whole number for each string.

    Attributes
    ----------
    groups : ndarray or None
        Strings with the same number stay on one side. None puts each string in a group of its own.
    times : ndarray or None
        If given, every training string is earlier than every test string.
    """

    groups: Rows | None = None
    times: Rows | None = None

    def take(self, rows: Rows) -> "Grouping":
        return Grouping(*(None if a is None else a[rows] for a in (self.groups, self.times)))

    def members(self, count: int) -> Rows:
        """The group of each of the `count` strings, numbered from 0 with no gaps."""
        if self.groups is None:
            return np.arange(count)
        return np.unique(self.groups, return_inverse=True)[1]


NO_GROUPING = Grouping()


def most_folds(labels: NDArray[Any], grouping: Grouping = NO_GROUPING) -> int:
    """The most folds that can each hold some of the two commonest classes."""
    members, codes = grouping.members(len(labels)), np.unique(labels, return_inverse=True)[1]
    groups_by_class = np.bincount(np.unique(codes * len(labels) + members) // len(labels))
    return int(np.sort(groups_by_class)[-2]) if len(groups_by_class) > 1 else 0


def deal_folds(
    labels: NDArray[Any], count: int, seed: int, grouping: Grouping = NO_GROUPING
) -> list[Fold]:
    """`count` folds with the classes in proportion, each to be tested on once.

    Strings that are all independent are dealt as by scikit-learn's shuffled `StratifiedKFold`. With
    times, the strings are cut into `count` + 1 periods, and each but the first is tested on after
    training on all before, less the strings whose group is in that training set.
    """
    members = grouping.members(len(labels))
    if grouping.times is not None:
        ends = np.linspace(0, len(labels), count + 2).round().astype(int)
        return [_period(members, grouping.times, *ends[k : k + 2]) for k in range(1, count + 1)]
    codes = np.unique(labels, return_inverse=True)[1]
    if members.max() + 1 < len(labels):
        dealt = _dealt_by_group(codes, members, count, np.random.default_rng(seed))
    else:
        dealt = _dealt_by_scikit_learn(codes, count, seed)
    return [Fold(np.flatnonzero(dealt != k), np.flatnonzero(dealt == k)) for k in range(count)]


def held_out_masks(positive: NDArray[np.bool_], folds: int) -> list[NDArray[np.bool_]]:
    """Folds for a learner that tunes itself and has no seed: fewer or none if a class is small."""
    if (count := min(folds, most_folds(positive))) < 2:
        return []
    dealt = np.empty(len(positive), np.intp)
    for members in (positive, ~positive):
        dealt[members] = np.arange(1, members.sum() + 1) % count
    return [dealt == fold for fold in range(count)]


def hold_out(
    labels: NDArray[Any], size: int, rng: np.random.Generator, grouping: Grouping = NO_GROUPING
) -> Fold:
    """One split that tests on `size` strings, or a few more where a group or a time is shared.

    They are drawn with the classes in proportion or, with times, are the latest, less those
    whose group is in the training set.
    """
    members = grouping.members(len(labels))
    if grouping.times is not None:
        return _period(members, grouping.times, len(labels) - size, len(labels))
    firsts = np.unique(members, return_index=True)[1]
    order = stratified_order(labels[firsts], rng)
    taken = int(np.searchsorted(np.cumsum(np.bincount(members)[order]), size)) + 1
    # The order ends in a group of each class, which training must keep.
    taken = min(taken, max(len(order) - len(np.unique(labels[firsts])), 1))
    places = np.argsort(order)[members]
    test = np.argsort(places, kind="stable")[: np.count_nonzero(places < taken)]
    return Fold(np.flatnonzero(places >= taken), test)


def left_out_counts(folds: Sequence[Fold], total: int) -> list[int]:
    """For splits by time of `total` strings: how many of each period's are not tested on."""
    ends = [*(len(fold.train) for fold in folds[1:]), total]
    return [end - len(fold.train) - len(fold.test) for fold, end in zip(folds, ends, strict=True)]


def seen_in_training(
    train: Sequence[String],
    test: Sequence[String],
    train_groups: Sequence[str] | None = None,
    test_groups: Sequence[str] | None = None,
) -> NDArray[np.bool_]:
    """For each test string, whether the training strings hold it, or one of its group."""
    strings, groups = set(map(tuple, train)), set(train_groups or ())
    seen = np.array([tuple(string) in strings for string in test])
    return seen | [group in groups for group in test_groups] if test_groups else seen


def stratified_order(labels: NDArray[Any], rng: np.random.Generator) -> Rows:
    """A random order whose every prefix has the classes in proportion. All are at both ends."""
    places = np.empty(len(labels))
    for label in np.unique(labels)[::-1]:
        members = labels == label
        places[members] = rng.permutation(np.linspace(0, 1, members.sum()))
    return np.lexsort((rng.random(len(labels)), places))


def _period(members: Rows, times: Rows, first: int, last: int) -> Fold:
    """Test on the strings from place `first` to `last` in time, and train on those before.

    Time alone makes the cut. A test string whose group began before it is then left out.
    """
    start, end = np.append(np.sort(times), times.max() + 1)[[first, last]]
    is_earlier = times < start
    is_new = ~np.isin(members, members[is_earlier])
    return Fold(np.flatnonzero(is_earlier), np.flatnonzero(is_new & (times < end)))


def _dealt_by_scikit_learn(codes: Rows, count: int, seed: int) -> Rows:
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(count, shuffle=True, random_state=seed % _SEEDS)
    dealt = np.empty(len(codes), np.intp)
    for fold, (_, rows) in enumerate(splitter.split(codes, codes)):
        dealt[rows] = fold
    return dealt


def _dealt_by_group(codes: Rows, members: Rows, count: int, rng: np.random.Generator) -> Rows:
    """Each group, the largest first, goes to the fold that has least of its classes.

    `StratifiedGroupKFold` does much the same, but takes seconds on 20,000 groups.
    """
    classes, groups = int(codes.max()) + 1, int(members.max()) + 1
    # A cell is one class of one group. Most groups have a single cell.
    cells, cell_of_row = np.unique(members * classes + codes, return_inverse=True)
    cell_shares = np.bincount(cell_of_row, 1 / np.bincount(codes)[codes])
    cell_classes = cells % classes
    starts = np.searchsorted(cells // classes, np.arange(groups + 1)).tolist()
    order = rng.permutation(groups)
    order = order[np.argsort(-np.bincount(members)[order], kind="stable")]
    held, dealt = np.zeros((count, classes)), np.empty(groups, np.intp)
    for group in order.tolist():
        own = slice(starts[group], starts[group + 1])
        shares = np.zeros(classes)
        shares[cell_classes[own]] = cell_shares[own]
        # Of folds that lack its classes alike, the emptiest takes it.
        dealt[group] = fold = (held @ (shares + 1e-12)).argmin()
        held[fold] += shares
    return dealt[members]

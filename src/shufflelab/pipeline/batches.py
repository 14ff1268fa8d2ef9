"""Dividing one learner's runs into jobs."""

import heapq
from collections.abc import Sequence
from math import ceil

from shufflelab.pipeline.runs import Run

# A job spends about two seconds on imports, so it should run for many times that.
_BATCH_SECONDS = 90
_WORTH_SPLITTING_SECONDS = 10
_MAX_BATCHES = 500


def divide(runs: Sequence[Run]) -> list[list[int]]:
    """The runs' indices in batches of about equal cost. The number of cores plays no part."""
    total = sum(run.cost for run in runs)
    pairs = ceil(total / _BATCH_SECONDS / 2)
    count = min(2 * pairs, _MAX_BATCHES) if total > _WORTH_SPLITTING_SECONDS else 1
    groups: dict[object, list[int]] = {}
    for index, run in enumerate(runs):
        groups.setdefault(run.group or index, []).append(index)
    weighed = [(sum(runs[index].cost for index in group), group) for group in groups.values()]
    batches: list[list[int]] = [[] for _ in range(count)]
    loads = [(0.0, number) for number in range(count)]
    for cost, group in sorted(weighed, reverse=True):
        load, number = loads[0]
        batches[number] += group
        heapq.heapreplace(loads, (load + cost, number))
    return [sorted(batch) for batch in batches if batch]

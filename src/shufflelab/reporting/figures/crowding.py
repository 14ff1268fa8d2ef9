"""Keeping a figure's labels apart, once its layout has shown how much room they have."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise
from math import floor
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

IN_CELL = "in-cell"
"""The `gid` of a text that must fit one unit of both axes, as a heat map's numbers must."""
OPTIONAL = "optional"
"""The `gid` of a text that is hidden if it would cover an earlier one."""

_SMALLEST_TYPE = 5.0
_GAP = 2 / 72


def relieve(figure: Figure) -> None:
    """Turn, wrap, shrink or hide the labels that overprint."""
    changes = []
    for axes in figure.axes:
        changes += [_turn_ticks(axes), _wrap_titles(axes), _wrap_y_label(axes)]
    engine = figure.get_layout_engine()
    if any(changes) and engine:
        engine.execute(figure)
    _fit_cells(figure)
    for axes in figure.axes:
        _thin_ticks(axes.yaxis)
        _hide_covering(axes)


def _hide_covering(axes: Axes) -> None:
    shown: list[Any] = []
    for text in _marked(axes, OPTIONAL):
        text.set_visible(True)
        box = text.get_window_extent().padded(_GAP * axes.figure.dpi / 2)
        if box.count_overlaps(shown):
            text.set_visible(False)
        else:
            shown.append(box)


def _marked(axes: Axes, mark: str) -> list[Text]:
    return [text for text in axes.texts if text.get_gid() == mark]


def _overprint(labels: Sequence[Text], gap: float = 0) -> bool:
    boxes = [label.get_window_extent().padded(gap / 2) for label in labels]
    return any(first.overlaps(second) for first, second in pairwise(boxes))


def _chosen_labels(axis: Any) -> list[Text]:
    """The labels of ticks that we placed. matplotlib spaces its own."""
    if not isinstance(axis.get_major_locator(), FixedLocator):
        return []
    return [label for label in axis.get_majorticklabels() if label.get_text()]


def _turn_ticks(axes: Axes) -> bool:
    labels = _chosen_labels(axes.xaxis)
    is_level = bool(labels) and labels[0].get_rotation() == 0
    if not (is_level and _overprint(labels, _GAP * axes.figure.dpi)):
        return False
    axes.tick_params(axis="x", labelrotation=90)
    _thin_ticks(axes.xaxis)
    return True


def _thin_ticks(axis: Any) -> None:
    """Label only every second or third number, as needed. Names cannot be guessed, and all stay."""
    labels = _chosen_labels(axis)
    if len(labels) < 3 or axis.get_inverted() or not _overprint(labels):
        return
    step = next((n for n in range(2, len(labels)) if not _overprint(labels[::n])), len(labels))
    for place, label in enumerate(labels):
        label.set_visible(place % step == 0)


def _wrap_titles(axes: Axes) -> bool:
    """Break a title or an x label that would run into the next panel's."""
    cell: Any = axes.get_subplotspec()
    if cell is None or cell.get_gridspec().ncols == 1:
        return False
    room = 1.05 * axes.bbox.width
    texts = (axes.title, axes.xaxis.label)
    changes = [_wrap(text, text.get_window_extent().width, room) for text in texts]
    return any(changes)


def _wrap_y_label(axes: Axes) -> bool:
    """Break one that would run into the legend or the next row. It may pass its panel a little."""
    label = axes.yaxis.label
    return _wrap(label, label.get_window_extent().height, 1.25 * axes.bbox.height)


def _wrap(text: Text, length: float, room: float) -> bool:
    if length <= room or text.get_parse_math():
        return False
    lines = text.get_text().split("\n")
    characters = max(8, floor(max(map(len, lines)) * room / length))
    wrapped = (textwrap.fill(line, characters, break_long_words=False) for line in lines)
    text.set_text("\n".join(wrapped))
    return True


def _fit_cells(figure: Figure) -> None:
    """One size of type for all cells, and no numbers if that is too small to read."""
    usual = FontProperties(size="small").get_size_in_points()
    numbers, scale = [], 1.0
    for axes in figure.axes:
        for text in _marked(axes, IN_CELL):
            (left, foot), (right, top) = axes.transData.transform([(0, 0), (1, 1)])
            text.set(visible=True, size=usual)
            box = text.get_window_extent()
            scale = min(scale, 0.9 * abs(right - left) / box.width, abs(top - foot) / box.height)
            numbers.append(text)
    is_legible = usual * scale >= min(_SMALLEST_TYPE, 0.8 * mpl.rcParams["font.size"])
    for text in numbers:
        text.set(size=max(usual * scale, 1), visible=is_legible)

"""An automaton, drawn in the manner of the paper's Figure 1."""

from textwrap import fill
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from shufflelab.common.errors import InputError
from shufflelab.language.automaton import Automaton
from shufflelab.language.notation import format_symbol

MAX_STATES = 41
MAX_ARCS = 40
OTHER = "\0other"
"""Stands in an alphabet for all the symbols that a hypothesis does not name."""
_MAX_LISTED = 5
_LINE_LENGTH = 26
_GROUND = {"facecolor": "white", "edgecolor": "none", "pad": 1}
# In inches.
_RADIUS, _LETTER, _LINE, _LOOP = 0.23, 0.075, 0.17, 0.56

Point = tuple[float, float]


def draw_automaton(automaton: Automaton) -> Figure:
    """A row of states. Moves that skip forward arch above it, and moves back arch below."""
    labels, states = _labels(automaton), automaton.size
    spans = sorted({end - start for start, end in labels} - {0, 1}, key=abs)
    arcs = sum(end - start in spans for start, end in labels)
    if states > MAX_STATES or arcs > MAX_ARCS:
        raise InputError(
            f"The automaton is too large to draw: it has {states:,} states and {arcs:,} moves that "
            f"jump. A drawing can show {MAX_STATES} and {MAX_ARCS}."
        )
    lines = [label.split("\n") for label in labels.values()] or [[""]]
    step = max(1.15, 2.8 * _RADIUS + _LETTER * max(len(line) for each in lines for line in each))
    tier = 0.12 + _LINE * max(map(len, lines))
    heights = {span: _LOOP + tier * n for n, span in enumerate((s for s in spans if s > 0), 2)}
    heights |= {span: -0.25 - tier * n for n, span in enumerate((s for s in spans if s < 0), 1)}
    left, right = -max(0.75, step / 2), (states - 0.5) * step
    low, high = min([-0.1, *heights.values()]) - tier, max([_LOOP, *heights.values()]) + tier
    figure = Figure(figsize=(right - left, high - low))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(low, high))
    axes.set_axis_off()

    def arrow(*points: Point) -> None:
        codes = [Path.LINETO] if len(points) == 2 else [Path.CURVE4] * 3
        look: Any = {"arrowstyle": "-|>", "mutation_scale": 10, "color": "black"}
        axes.add_patch(FancyArrowPatch(path=Path(points, [Path.MOVETO, *codes]), **look))

    def arch(start: Point, end: Point, height: float, lean: float) -> None:
        # The curve rises 3/4 of the way to its controls.
        pull = start[1] + (height - start[1]) / 0.75
        arrow(start, (start[0] + lean, pull), (end[0] - lean, pull), end)

    def write(x: float, y: float, text: str, **look: Any) -> None:
        axes.text(x, y, text, ha="center", parse_math=False, **look)

    arrow((-0.68, 0), (-_RADIUS, 0))
    for state in range(states):
        for radius in (_RADIUS, 0.8 * _RADIUS) if state in automaton.accepting else (_RADIUS,):
            axes.add_patch(Circle((state * step, 0), radius, fill=False))
        write(state * step, 0, str(state), va="center_baseline")
    for (start, end), label in labels.items():
        x, to, span = start * step, end * step, end - start
        if span == 0:
            arch((x - 0.1, 0.207), (x + 0.1, 0.207), _LOOP - 0.06, -0.14)
            write(x, _LOOP, label, va="bottom", bbox=_GROUND)
        elif span == 1:
            arrow((x + _RADIUS, 0), (to - _RADIUS, 0))
            write((x + to) / 2, 0.04, label, va="bottom")
        else:
            side = 0.707 * _RADIUS * (1 if span > 0 else -1)
            arch((x + side, side), (to - side, side), heights[span], side * step * 1.2)
            write((x + to) / 2, heights[span], label, va="center", bbox=_GROUND)
    return figure


def _labels(automaton: Automaton) -> dict[tuple[int, int], str]:
    """What to write on the arrow from one state to another."""
    symbols: dict[tuple[int, int], list[str]] = {}
    for state, moves in enumerate(automaton.transitions):
        for symbol in automaton.alphabet if automaton.missing == "stay" else moves:
            symbols.setdefault((state, moves.get(symbol, state)), []).append(symbol)
    return {
        ends: fill(_label(own, automaton.alphabet), _LINE_LENGTH) for ends, own in symbols.items()
    }


def _label(symbols: list[str], alphabet: tuple[str, ...]) -> str:
    rest = sorted(set(alphabet) - set(symbols))
    if OTHER in symbols:
        return "other" if rest else "Σ"
    if len(symbols) <= _MAX_LISTED or len(symbols) <= len(rest) or OTHER in rest:
        return _listed(symbols)
    return f"Σ − {{{_listed(rest)}}}" if rest else "Σ"


def _listed(symbols: list[str]) -> str:
    named = list(map(format_symbol, symbols))
    if len(named) > 3 * _MAX_LISTED:
        named[3 * _MAX_LISTED - 1 :] = [f"{len(named) - 3 * _MAX_LISTED + 1:,} more"]
    return ", ".join(named)

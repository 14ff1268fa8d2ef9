"""An ideal's automaton, drawn in the manner of the paper's Figure 1."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch

from shufflelab.language.automaton import Automaton
from shufflelab.language.notation import format_symbol

MAX_STEPS = 40
_RADIUS = 0.2
_MAX_LISTED = 5


def draw_automaton(automaton: Automaton) -> Figure:
    """A row of states: each loops on the symbols that do not advance it."""
    states = len(automaton.transitions)
    figure = Figure(figsize=(max(1.15 * states + 0.4, 4.5), 1.9), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(-0.65, states - 0.6), ylim=(-0.3, 0.8), aspect="equal")
    axes.set_axis_off()

    def arrow(start: tuple[float, float], end: tuple[float, float], bend: float = 0) -> None:
        look: Any = {"arrowstyle": "-|>", "mutation_scale": 10, "shrinkA": 0, "shrinkB": 0}
        curve = f"arc3,rad={bend}"
        axes.add_patch(FancyArrowPatch(start, end, connectionstyle=curve, color="black", **look))

    arrow((-0.6, 0), (-_RADIUS, 0))
    for state, moves in enumerate(automaton.transitions):
        for radius in (_RADIUS, 0.8 * _RADIUS)[: 1 + (state == states - 1)]:
            axes.add_patch(Circle((state, 0), radius, fill=False))
        axes.text(state, 0, str(state), ha="center", va="center_baseline")
        staying = [symbol for symbol, target in moves.items() if target == state]
        advancing = [symbol for symbol, target in moves.items() if target != state]
        if staying:
            arrow((state - 0.1, 0.175), (state + 0.1, 0.175), bend=-2.6)
            axes.text(state, 0.5, _loop_label(staying, advancing), ha="center")
        if advancing:
            arrow((state + _RADIUS, 0), (state + 1 - _RADIUS, 0))
            axes.text(state + 0.48, 0.06, _listed(advancing), ha="center")
    return figure


def _listed(symbols: list[str]) -> str:
    return ", ".join(map(format_symbol, symbols))


def _loop_label(staying: list[str], advancing: list[str]) -> str:
    if len(staying) <= _MAX_LISTED:
        return _listed(staying)
    return f"Σ − {{{_listed(advancing)}}}" if advancing else "Σ"

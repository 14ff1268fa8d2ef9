"""The figures of a study of theory."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd

from shufflelab.experiments.theory.attempts import KEYS
from shufflelab.experiments.theory.statements import STATEMENTS
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.figures.style import (
    GREY,
    PALETTE,
    footnote,
    legend_above,
    log_axis,
    panels,
)

_COLOURS = {"printed": PALETTE[1], "corrected": PALETTE[0], "reconstructed": PALETTE[2]}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def tolerance_plot(attempts: pd.DataFrame) -> Plot:
    statements = list(attempts.groupby("statement", sort=False))
    figure, grid = panels(len(statements), 4, sharey=True)
    curves = []
    for axes, (statement, rows) in zip(grid, statements, strict=True):
        doublings = np.arange(int(rows["doublings_to_fail"].fillna(0).max()) + 3)
        for keys, part in rows.groupby(KEYS, sort=False):
            _, version, form = keys
            failed = (part["doublings_to_fail"].to_numpy() <= doublings[:, None]).mean(axis=1)
            is_second = form == "unconditional"
            label = f"{version}, unconditional" if is_second else version
            look: Any = {"color": _COLOURS[version], "linestyle": "--" if is_second else "-"}
            # Wider, so that it shows from under a corrected curve that equals it.
            widening = 1.8 if version == "printed" else 1
            look["linewidth"] = widening * mpl.rcParams["lines.linewidth"]
            axes.step(2.0**doublings, failed, where="post", label=label, **look)
            names = dict(zip(KEYS, keys, strict=True))
            curves.append(pd.DataFrame(names | {"factor": 2.0**doublings, "failed": failed}))
        decades = int(doublings[-1] * np.log10(2)) + 1
        log_axis(axes.xaxis, 10.0 ** np.arange(0, decades, -(-decades // 6)))
        axes.xaxis.set_major_formatter(_power_of_ten)
        axes.set(title=STATEMENTS[statement].title, xlabel="tolerance / stated tolerance")
    for axes in grid[::4]:
        axes.set_ylabel("share of instances failed")
    legend_above(figure, [v + form for v in _COLOURS for form in ("", ", unconditional")])
    caption = (
        "The share of instances on which the adversary has forced too large an error, as the "
        "tolerance doubles. A statement fails if its curve starts above 0; the further right the "
        "curve rises, the looser its tolerance."
    )
    footnote(figure, "A statement holds if its curve starts at 0.")
    data = pd.concat(curves)
    at_first = data[(data["factor"] == 1) & (data["failed"] > 0)].drop_duplicates(KEYS[:2])
    failures = [
        f"{STATEMENTS[row.statement].title} as {row.version} on {row.failed:.0%}"
        for row in at_first.itertuples()
    ]
    alt = (
        "For each statement, the share of instances failed, which rises as the tolerance grows. "
        f"Failing at the stated tolerance: {'; '.join(failures) or 'none'}."
    )
    return Plot("tolerance", "Where learning really fails", caption, figure, data, alt)


def _power_of_ten(value: float, _position: float) -> str:
    return f"{value:g}" if value <= 10 else "10" + f"{np.log10(value):.0f}".translate(_SUPERSCRIPTS)


def cluster_plot(example: dict[str, Any]) -> Plot:
    chances = example["probabilities"]
    data = pd.DataFrame({"symbol": list(chances), "probability": list(chances.values())})
    data = data.assign(is_right=data["symbol"].isin(example["right"]), **example["answers"])
    figure, grid = panels(2, sharey=True)
    for axes, version in zip(grid, ("printed", "corrected"), strict=True):
        for is_right, label, colour in ((True, "right", PALETTE[0]), (False, "wrong", GREY)):
            part = data[data["is_right"] == is_right]
            axes.bar(part.index, part[version], color=colour, label=f"{label} symbols")
        axes.set_xticks(data.index, [f"{symbol}\n{chance:g}" for symbol, chance in chances.items()])
        axes.set(title=f"the query as {version}", xlabel="next symbol, and its probability")
    grid[0].set_ylabel("exact answer")
    legend_above(figure)
    footnote(figure, f"{_instance(example)} Strings have {example['n']} symbols.")
    caption = (
        "The answers for each next symbol. The printed query dilutes rare symbols with the strings "
        "that lack V. The corrected one gives the two clusters that section 3.1 describes."
    )
    tops = {v: data.loc[data[v] == data[v].max(), "symbol"] for v in ("printed", "corrected")}
    alt = (
        f"Bars of each next symbol's answer. The right symbols are {', '.join(example['right'])}. "
        + " ".join(f"The {v} query is highest for {', '.join(top)}." for v, top in tops.items())
    )
    return Plot("clusters", "The two clusters", caption, figure, data, alt)


def _instance(example: dict[str, Any]) -> str:
    return f"The target is U = {example['target']}, of which V = {example['known']} is known."


def unimodality_plot(example: dict[str, Any]) -> Plot:
    rows = [(j, i, r) for j, values in enumerate(example["r"], 1) for i, r in enumerate(values)]
    data = pd.DataFrame(rows, columns=["j", "i", "R"])
    figure, (axes,) = panels(1)
    for j, part in data[data["i"] > 0].groupby("j"):
        axes.plot(part["i"], part["R"], marker="o", markersize=2.5, label=f"j = {j}")
    axes.set(xlabel="position i", ylabel="R(j, i)")
    legend_above(figure)
    footnote(figure, f"R(j, i) is the chance that step j is matched at i. {_instance(example)}")
    caption = "R(j, i) is the chance that step j of U′ is matched at position i. Each has one peak."
    peaks = data.loc[data.groupby("j")["R"].idxmax()]
    where = "; ".join(f"at i = {row.i} for j = {row.j}" for row in peaks.itertuples())
    alt = f"Curves of R(j, i) against the position i. They peak {where}."
    return Plot("unimodality", "R is unimodal", caption, figure, data, alt)

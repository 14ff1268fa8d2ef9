"""The words in which a figure names columns, values and fixed settings."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from shufflelab.analysis.columns import Kind
from shufflelab.analysis.sweep import axis_text
from shufflelab.entries.tables import MATHEMATICS

_FIXED = ("n", "train_size", "noise", "alphabet", "target_length", "target")
# These are strings of symbols, of which the ends say enough. Other values are names.
_SYMBOLS = ("alphabet", "target")
_LONGEST_SYMBOLS = 18
_LINE = 26
_LONGEST_NAME = 100


@dataclass(frozen=True)
class FigureWords:
    labels: Mapping[str, str]
    """The user's own words for learners, columns and values."""
    kind: Kind

    def column(self, name: str) -> str:
        bare = name.removeprefix("param_")
        return self.labels.get(name, self.labels.get(bare, self.kind.label(name)))

    def value(self, value: object) -> str:
        if isinstance(value, int | float) and abs(value) >= 1000 and value == int(value):
            return f"{value:,.0f}"
        text = axis_text(value)
        short = text if len(text) <= _LONGEST_NAME else f"{text[:60]}…{text[-30:]}"
        return self.labels.get(text, short)

    def category(self, value: object) -> str:
        return in_lines(self.value(value))

    def setting(self, name: str, value: object) -> str:
        """One value of an axis, as in a panel's title."""
        if isinstance(value, str) and value in self.labels:
            return self.labels[value]
        if name in _SYMBOLS and isinstance(value, str) and len(value) > _LONGEST_SYMBOLS:
            value = f"{value[:8]}…{value[-4:]} ({len(value)})"
        if not self.labels.keys() & {name, name.removeprefix("param_")}:
            if name == "noise" and isinstance(value, int | float):
                return f"{100 * value:g}% of labels flipped" if value else "no label noise"
            if name == "train_size" and isinstance(value, float) and value <= 1:
                return f"{100 * value:g}% of the training strings"
            if template := self.kind.axis(name).setting:
                return template.format(self.value(value))
        return f"{self.column(name)} = {self.value(value)}"

    def fixed(self, runs: pd.DataFrame, shown: Iterable[str]) -> str:
        """A sentence with the settings that all these runs share, besides those `shown`."""
        parameters = [name for name in runs if name.startswith("param_")]
        names = [name for name in (*_FIXED, *parameters) if name in runs and name not in shown]
        if "target_kind" in runs and "target_kind" not in shown:
            kinds = set(runs["target_kind"].dropna())
            names += ["target_kind"] if kinds == {"extended"} else []
            names = [name for name in names if name != "target" or kinds == {"given"}]
        # A parameter is blank for other learners. An axis that is blank in some runs is not shared.
        names = [name for name in names if name in parameters or runs[name].notna().all()]
        values = {name: runs[name].dropna().unique().tolist() for name in names}
        settings = [
            f"alphabet {found[0]}" if name == "alphabet" else self.setting(name, found[0])
            for name, found in values.items()
            if len(found) == 1
        ]
        return f"Fixed: {'; '.join(settings)}." if settings else ""


def in_lines(text: str) -> str:
    """A name in lines that suit a row's label or a panel's title. Mathematics stays whole."""
    has_mathematics = text.count("$") > 1 or MATHEMATICS.search(text)
    return text if has_mathematics else textwrap.fill(text, _LINE)

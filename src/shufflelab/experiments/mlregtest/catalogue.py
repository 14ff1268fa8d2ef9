"""The names of MLRegTest's 1,800 languages, and where their automata are published."""

from typing import Literal

from shufflelab.pipeline.runs import Download, Recipe

Family = Literal[
    "SL", "coSL", "SP", "coSP", "TSL", "TcoSL", "LT", "PT", "TLT", "LTT", "TLTT", "PLT", "TPLT",
    "SF", "Zp", "Reg",
]  # fmt: skip
BUILT = ("coSP", "SP", "PT")
"""The families that need no download."""
COMPLEMENTS = {"SP": "coSP", "coSL": "SL", "TcoSL": "TSL"}
"""For a family that has no automata of its own, the one whose labels it reverses."""

AUTOMATA = Recipe(
    "shufflelab.data.mlregtest:published_automata",
    files=(
        Download(
            "https://github.com/heinz-jeffrey/subregular-learning/archive/"
            "0485bc20d22c2d4b76fdf611263bbb97f524978a.zip",
            "bc5a53178f77ba2004ecac8b83fd474dddca5335da275e9ab9943ecfc12d3a40",
            members="src/fstlib/att_format/*.att",
        ),
    ),
    name="mlregtest",
)

_TIER_SIZES = {4: [3], 16: [4, 7], 64: [6, 11]}
# The thresholds at each width. A family on a tier has those of its name without the T.
_USUAL_THRESHOLDS = {2: [1], 4: [1], 6: [1]}
_THRESHOLDS = {
    "LTT": {2: [2, 3, 5], 4: [2, 3], 6: [2]},
    "PLT": {2: [2], 4: [2], 6: [3]},
    "Zp": {2: [1], 3: [1], 5: [1]},
    "SF": {0: [0]},
    "Reg": {0: [0]},
}
_ZP_VARIANTS = {2: (0, 1), 3: (2, 3, 4, 5, 6, 7), 5: (8, 9)}


def widths_of(families: list[object]) -> list[int]:
    return sorted({width for family in families for width in _thresholds(str(family))})


def names_at(family: str, alphabet_size: int, width: int, variant: int) -> list[str]:
    """A language for each size of tier and each threshold. There may be none."""
    if family == "Zp" and variant not in _ZP_VARIANTS.get(width, ()):
        return []
    return [
        f"{alphabet_size:02}.{tier:02}.{family}.{width}.{threshold}.{variant}"
        for tier in (_TIER_SIZES[alphabet_size] if family.startswith("T") else [alphabet_size])
        for threshold in _thresholds(family).get(width, ())
    ]


def _thresholds(family: str) -> dict[int, list[int]]:
    return _THRESHOLDS.get(family.removeprefix("T"), _USUAL_THRESHOLDS)

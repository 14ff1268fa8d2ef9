"""The runs' models, as a result folder keeps those that their text in `runs.csv` does not give.

`shufflelab.language` is slow to load and seldom needed here, so each function imports it.
"""

import json
import lzma
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row

if TYPE_CHECKING:
    from shufflelab.language.base import Hypothesis

FILE = "models.json.xz"
CELL = "whole_model"
"""The key of a run's row that carries its model to the rule `collect`."""
_LONGEST_TEXT, _BEGINNING = 1000, 500
_CUT = f"… [whole in {FILE}; "


def cut_short(row: Row) -> Row:
    """The cell `hypothesis` for `runs.csv`, if it is long and the run's model gives it whole."""
    text, model = row.get("hypothesis"), row.get(CELL)
    if not isinstance(text, str) or not isinstance(model, str) or len(text) <= _LONGEST_TEXT:
        return {}
    return {"hypothesis": shortened(text)} if str(from_json(json.loads(model))) == text else {}


def shortened(text: str) -> str:
    """The beginning of a long text, and a digest by which unequal models still differ."""
    if len(text) <= _LONGEST_TEXT:
        return text
    return f"{text[:_BEGINNING]}{_CUT}{sha256(text.encode()).hexdigest()[:16]}]"


def is_cut(text: object) -> bool:
    return isinstance(text, str) and text.startswith(_CUT, _BEGINNING)


def cell_of(hypothesis: object) -> Row:
    """A learner's `hypothesis_` as JSON: null if it is not one of ours, nothing if it is plain."""
    from shufflelab.language.base import Hypothesis

    if not isinstance(hypothesis, Hypothesis):
        return {CELL: "null"}
    content = hypothesis.to_json()
    is_plain = content.get("kind") in ("ideal", "motif", "union", "per-length")
    return {} if is_plain else {CELL: json.dumps(content, separators=(",", ":"))}


def joined(cells: Mapping[str, str]) -> bytes:
    """The content of the file, a JSON object by run id, from each run's cell."""
    entries = ",\n".join(f'"{run_id}":{text}' for run_id, text in cells.items())
    return lzma.compress(f"{{{entries}}}\n".encode())


def from_json(content: Any) -> "Hypothesis | None":
    """None for a hypothesis of a kind that only the user's code knows."""
    from shufflelab.language.hypotheses import hypothesis_from_json

    with suppress(InputError):
        return hypothesis_from_json(content)
    return None


def from_text(text: str) -> "Hypothesis | None":
    """None for a rule list or a scorecard, whose text leaves out its counts."""
    from shufflelab.language.hypotheses import parse_hypothesis

    with suppress(InputError):
        if " → " not in text and not text.startswith("otherwise "):
            hypothesis = parse_hypothesis(text)
            return hypothesis if str(hypothesis) == text else None
    return None

"""A model's rules or patterns as a data frame."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard

_COLUMNS = ["pattern", "words", "label", "strings", "precision"]


def pattern_table(
    hypothesis: Hypothesis, classes: Sequence[str], counts: Sequence[list[int]] | None
) -> pd.DataFrame:
    """`counts` has the training strings of each class that a bare pattern rejects, and accepts."""
    rows: list[list[Any]]
    if isinstance(hypothesis, Scorecard):
        rows = [
            [str(t.motif), _words(t.motif), classes[t.label], t.covered, t.precision, *t.weights]
            for t in hypothesis.terms
        ]
        return pd.DataFrame(rows, columns=[*_COLUMNS, *(f"weight_{name}" for name in classes)])
    if isinstance(hypothesis, RuleList):
        rows = []
        for rule in hypothesis.rules:
            tests = (f"{'has' if has else 'lacks'} {_words(m)}" for m, has in rule.conditions)
            words = "; and ".join(tests) or "otherwise"
            rows.append([str(rule), words, classes[rule.label], rule.covered, rule.precision])
        return pd.DataFrame(rows, columns=_COLUMNS)
    # A union's counts are those of the whole, and say nothing of one member.
    matched = sum(counts[1]) if counts and isinstance(hypothesis, Motif) else 0
    cover = [matched, counts[1][1] / matched] if counts and matched else [None, None]
    rows = [[str(motif), _words(motif), classes[1], *cover] for motif in hypothesis.motifs]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _words(motif: Motif) -> str:
    return "".join(f"`{text}`" if is_symbol else text for text, is_symbol in motif.in_words())

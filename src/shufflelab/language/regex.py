"""A pattern as a regular expression."""

import re
from collections.abc import Sequence

from shufflelab.language.notation import Gaps, Ignored, Pattern


def pattern_regex(
    steps: Pattern, gaps: Gaps, times: int, ignored: Ignored | None, separator: str | None
) -> str:
    """For strings of characters or, with a separator, of tokens that it joins."""
    if separator is None:
        one, after, opening = ".", "", ""
    else:
        mark = re.escape(separator)
        after, opening = rf"(?:{mark}|\Z)", f"(?<![^{mark}])"
        one = f"(?:[^{mark}]+{after})"

    def any_of(symbols: Sequence[str]) -> str:
        choice = "|".join(map(re.escape, symbols))
        return (f"(?:{choice})" if symbols[1:] else choice) + after

    # Each symbol that counts takes the ignored ones after it along.
    seen, skipped = one, ""
    if ignored:
        listed, others = any_of(ignored.symbols), f"(?!{any_of(ignored.symbols)}){one}"
        skipped = f"(?:{others if ignored.all_but else listed})*"
        seen = f"(?:{listed if ignored.all_but else others}{skipped})"
    parts = []
    for index, gap in enumerate(gaps):
        if gap:
            parts.append(f"{seen}{{{gap}}}")
        elif gap is None and 0 < index < len(steps):
            parts.append(f"{one}*?")
        if index < len(steps):
            parts.append(any_of(steps[index]) + skipped if steps[index] else seen)
    body = "".join(parts)
    if times > 1:
        return rf"(?s)\A(?:(?:(?!{body}){one})*(?={body}){one}){{{times}}}"
    start = opening if gaps[0] is None else rf"\A{skipped}"
    return f"(?s){start}{body}" + ("" if gaps[-1] is None else r"\Z")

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
    # The pieces between the free gaps, each of a fixed number of symbols that count.
    pieces = [""]
    for index, gap in enumerate(gaps):
        if gap:
            pieces[-1] += f"{seen}{{{gap}}}"
        elif gap is None and 0 < index < len(steps):
            pieces.append("")
        if index < len(steps):
            pieces[-1] += any_of(steps[index]) + skipped if steps[index] else seen
    if times > 1:
        body = "".join(pieces)
        return rf"(?s)\A(?:(?:(?!{body}){one})*(?={body}){one}){{{times}}}"
    start = opening if gaps[0] is None else rf"\A{skipped}"
    end = "" if gaps[-1] is None else r"\Z"
    first, *later = pieces
    if not later:
        return f"(?s){start}{first}{end}"
    # A piece's earliest match leaves the most room for the rest. So atomic groups keep each there,
    # and the anchor keeps the search from beginning again at every symbol.
    if gaps[0] is None:
        head = rf"\A(?>.*?{start}{first})"
    else:
        head = f"(?>{start}{first})" if ignored else start + first
    middle = "".join(f"(?>{one}*?{piece})" for piece in later[:-1])
    return f"(?s){head}{middle}{one}*?{later[-1]}{end}"

"""The few sentences that open the index. Whatever they say of results is read from them."""

from collections.abc import Iterator, Sequence

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import GROUPS, VERDICTS
from shufflelab.experiments.sensitivity.comparison import by_reading
from shufflelab.experiments.sensitivity.tables import headline
from shufflelab.reporting.pages import Paragraph

MAIN_STUDY = "paper"
_JUDGEMENTS = {
    "holds": "confirms that",
    "fails": "contradicts the claim that",
    "undecided": "leaves open whether",
    "not tested": "does not test whether",
}
_ONE_AND_MANY = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "undecided": ("is undecided", "are undecided"),
    "not tested": ("is not tested", "are not tested"),
}
_COUNTED = {
    GROUPS["paper"]: "Of the claims as the papers state them",
    GROUPS["corrected"]: "With our corrections or baselines",
    GROUPS["ours"]: "Of our own claims",
}


def answer(studies: Sequence[Results], claims: pd.DataFrame) -> Iterator[Paragraph]:
    """What the main experiment found, whether that depends on its details, and the tally."""
    main = claims[claims["study"] == MAIN_STUDY]
    sentences = [
        f"{'It' if place else 'Our reconstruction of the experiment'} {_JUDGEMENTS[verdict]} "
        f"{claim[:1].lower()}{claim[1:]}"
        for place, (claim, verdict) in enumerate(zip(main["claim"], main["verdict"], strict=True))
    ]
    if sentences:
        yield Paragraph(" ".join(sentences), MAIN_STUDY)
    for results in studies:
        if results.study["kind"] == "sensitivity" and len(results.ok):
            yield Paragraph(_sensitivity(headline(by_reading(results)).frame), results.name)
    tallies = [
        f"{opening}, {_tally(verdicts)}."
        for group, opening in _COUNTED.items()
        if len(verdicts := claims.loc[claims["group"] == group, "verdict"])
    ]
    if tallies:
        yield Paragraph(" ".join(tallies))


def _sensitivity(findings: pd.DataFrame) -> str:
    count = findings.set_index("finding")["readings"]
    impossible = count["impossible at every n"]
    return (
        "The paper leaves details of the experiment open, so we tried "
        f"{findings['of'].iloc[0]} ways to fill them in. Greedy is more accurate in "
        f"{count['greedy is more accurate']} of them and less accurate in "
        f"{count['greedy is less accurate']}, with {count['accuracy is undecided']} undecided"
        f"{f' and {impossible} impossible to run' if impossible else ''}. "
        f"It is faster in {count['greedy is faster']}."
    )


def _tally(verdicts: pd.Series) -> str:
    counts = verdicts.value_counts()
    *first, last = [
        f"{counts[verdict]} {_ONE_AND_MANY[verdict][int(counts[verdict] > 1)]}"
        for verdict in VERDICTS
        if verdict in counts
    ]
    return f"{', '.join(first)} and {last}" if first else last

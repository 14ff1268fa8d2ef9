"""The few sentences that open the index. Whatever they say of results is read from them."""

from collections.abc import Iterator, Sequence

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import GROUPS
from shufflelab.experiments.sensitivity.comparison import by_reading
from shufflelab.experiments.sensitivity.tables import headline
from shufflelab.reporting.page_claims import tally
from shufflelab.reporting.pages import Paragraph

MAIN_STUDY = "paper"
_JUDGEMENTS = {
    "holds": "confirms that",
    "fails": "contradicts the claim that",
    "undecided": "leaves open whether",
    "not tested": "does not test whether",
}


def answer(studies: Sequence[Results], claims: pd.DataFrame) -> Iterator[Paragraph]:
    """What the main experiment found, whether that depends on its details, and the rest."""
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
    for results in studies:
        own = claims[claims["study"] == results.name]
        if results.study["kind"] == "theory" and (text := _theory(own)):
            yield Paragraph(text, results.name)
    if len(ours := claims.loc[claims["group"] == GROUPS["ours"], "verdict"]):
        yield Paragraph(f"Of our own claims, {tally(ours)}.")


def _sensitivity(findings: pd.DataFrame) -> str:
    count = findings.set_index("finding")["readings"]
    impossible = count["impossible at every n"]
    return (
        "The paper leaves details of the experiment open, so we tried "
        f"{findings['of'].iloc[0]} ways to fill them in. After Holm's correction for that many "
        "tests, greedy is more accurate in "
        f"{count['greedy is more accurate']} of them and less accurate in "
        f"{count['greedy is less accurate']}, with {count['accuracy is undecided']} undecided"
        f"{f' and {impossible} impossible to run' if impossible else ''}. "
        f"It is faster in {count['greedy is faster']}."
    )


def _theory(claims: pd.DataFrame) -> str:
    openings = {
        GROUPS["paper"]: "Of the paper's mathematical statements, as it gives them",
        GROUPS["corrected"]: "Of the versions that we corrected or reconstructed",
    }
    return " ".join(
        f"{opening}, {tally(verdicts)}."
        for group, opening in openings.items()
        if len(verdicts := claims.loc[claims["group"] == group, "verdict"])
    )

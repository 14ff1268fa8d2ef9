"""Verdicts as a page shows them: in groups, each with a link to its evidence."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from shufflelab.analysis.claim_entries import Group
from shufflelab.analysis.verdicts import GROUPS, VERDICTS
from shufflelab.common.files import read_json

_HEADINGS: dict[Group, str] = {
    "paper": "Claims as the papers state them",
    "corrected": "The papers' claims with our corrections or baselines",
    "ours": "Our own claims",
}
_PLURALS = {"holds": "hold", "fails": "fail"}


@dataclass(frozen=True)
class Evidence:
    """A figure or table on a study's page."""

    anchor: str
    label: str


SUMMARY = Evidence("table-summary", "Table: Summary")


@dataclass(frozen=True)
class PageClaim:
    """A row of `claims.study_claims`."""

    claim: str
    source: str
    measurement: str
    verdict: str
    study: str
    group: str
    see: str


@dataclass(frozen=True)
class ClaimGroup:
    """The claims under one heading."""

    key: str
    heading: str
    claims: list[PageClaim]


class EvidenceFinder:
    """Where on a study's page each claim's `see` leads."""

    def __init__(self, figures: Path, tables: Path) -> None:
        self._listed = {
            f"{kind}s/{entry['name']}": Evidence(
                f"{kind}-{entry['name']}", f"{kind.capitalize()}: {entry['title']}"
            )
            for kind, index in (("figure", figures), ("table", tables))
            for entry in read_json(index)
        }

    def find(self, claim: PageClaim) -> Evidence | None:
        """None for a claim that nothing was measured for, and the summary for want of better."""
        if claim.verdict == "not tested" and claim.see == "summary":
            return None
        return self._listed.get(claim.see, SUMMARY)


def grouped(claims: Iterable[PageClaim]) -> list[ClaimGroup]:
    """The groups that have a claim."""
    groups = {GROUPS[key]: ClaimGroup(key, heading, []) for key, heading in _HEADINGS.items()}
    for claim in claims:
        groups[claim.group].claims.append(claim)
    return [group for group in groups.values() if group.claims]


def tally(verdicts: Iterable[str]) -> str:
    """At least one verdict, counted in words: "2 hold, 1 fails and 3 are undecided"."""

    def counted(verdict: str, count: int) -> str:
        if verdict in _PLURALS:
            return f"{count} {_PLURALS[verdict] if count > 1 else verdict}"
        return f"{count} {'are' if count > 1 else 'is'} {verdict}"

    counts = Counter(verdicts)
    *first, last = [counted(verdict, counts[verdict]) for verdict in VERDICTS if counts[verdict]]
    return f"{', '.join(first)} and {last}" if first else last

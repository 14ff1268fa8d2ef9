"""Verdicts as a page shows them: in groups, each with a link to its evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from shufflelab.analysis.verdicts import GROUPS, VERDICTS
from shufflelab.common.files import read_json
from shufflelab.common.words import in_a_row
from shufflelab.entries.claims import Group
from shufflelab.reporting.tables.claims import COLUMNS

SUMMARY_ANCHOR = "table-summary"
_HEADINGS: dict[Group, str] = {
    "paper": "Claims as the papers state them",
    "corrected": "The papers' claims with our corrections or baselines",
    "ours": "Our own claims",
}
_PLURALS = {"holds": "hold", "fails": "fail"}


class ClaimGroup(NamedTuple):
    """The claims under one heading. Each has its `COLUMNS`, and its `evidence` at an `anchor`."""

    key: str
    heading: str
    claims: list[dict[str, str]]


def evidence_in(figures: Path, tables: Path) -> dict[str, str]:
    """From a study's two indexes: the words for each figure or table that a claim can cite."""
    return {
        f"{kind}s/{entry['name']}": f"{kind.capitalize()}: {entry['title']}"
        for kind, index in (("figure", figures), ("table", tables))
        for entry in read_json(index)
    }


def grouped(rows: Iterable[Sequence[str]], evidence: Mapping[str, dict]) -> list[ClaimGroup]:
    """The groups that have one of these rows of `claims_table`. `evidence` is by study."""
    groups = {GROUPS[key]: ClaimGroup(key, heading, []) for key, heading in _HEADINGS.items()}
    for claim in (dict(zip(COLUMNS, row, strict=True)) for row in rows):
        if words := evidence[claim["study"]].get(claim["see"]):
            claim |= {"anchor": claim["see"].replace("s/", "-", 1), "evidence": words}
        elif (claim["verdict"], claim["see"]) == ("not tested", "summary"):
            claim |= {"anchor": ""}
        else:
            claim |= {"anchor": SUMMARY_ANCHOR, "evidence": "Table: Summary"}
        groups[claim["group"]].claims.append(claim)
    return [group for group in groups.values() if group.claims]


def tally(verdicts: Iterable[str]) -> str:
    """At least one verdict, counted in words: "2 hold, 1 fails and 3 are undecided"."""

    def counted(verdict: str, count: int) -> str:
        if verdict in _PLURALS:
            return f"{count} {_PLURALS[verdict] if count > 1 else verdict}"
        return f"{count} {'are' if count > 1 else 'is'} {verdict}"

    counts = Counter(verdicts)
    return in_a_row(counted(verdict, counts[verdict]) for verdict in VERDICTS if counts[verdict])

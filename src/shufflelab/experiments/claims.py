"""The table of claims."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import decide
from shufflelab.experiments.learners.claims import costs, experiment, search
from shufflelab.experiments.theory import claims as theory
from shufflelab.experiments.toric import claims as toric

# Modules in the order of the table, with the shipped studies that each reads.
_MODULES: dict[Any, tuple[str, ...]] = {
    experiment: ("paper", "baselines"),
    costs: ("scaling",),
    theory: ("theory", "distributions-goal"),
    toric: ("toric",),
    search: ("search", "search-noise", "search-long", "search-sets", "mlregtest"),
}


def claims_frame(all_results: Iterable[Results]) -> pd.DataFrame:
    by_name = {results.name: results for results in all_results if len(results.ok)}
    claims = [
        claim
        for module, studies in _MODULES.items()
        for study in studies
        if study in by_name
        for claim in module.claims(by_name[study])
    ]
    rows = [
        (claim.statement, claim.source, finding.measurement, finding.verdict, claim.study)
        for claim, finding in zip(claims, decide(claims), strict=True)
    ]
    return pd.DataFrame(rows, columns=["claim", "source", "measurement", "verdict", "study"])

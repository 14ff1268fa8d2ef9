"""The table of claims."""

from collections.abc import Iterable
from importlib import import_module

import pandas as pd

from shufflelab.reporting.verdicts import decide
from shufflelab.studies.results import Results

# Modules of this package in the order of the table, with the shipped studies that each reads.
_MODULES: dict[str, tuple[str, ...]] = {
    "experiment": ("paper", "baselines"),
    "costs": ("scaling",),
    "theory": ("theory", "distributions-goal"),
    "toric": ("toric",),
    "search": ("search", "search-noise", "search-long", "search-sets", "mlregtest"),
}


def claims_frame(all_results: Iterable[Results]) -> pd.DataFrame:
    by_name = {results.name: results for results in all_results if len(results.ok)}
    claims = [
        claim
        for module, studies in _MODULES.items()
        for study in studies
        if study in by_name
        for claim in import_module(f"shufflelab.reporting.claims.{module}").claims(by_name[study])
    ]
    rows = [
        (claim.statement, claim.source, finding.measurement, finding.verdict, claim.study)
        for claim, finding in zip(claims, decide(claims), strict=True)
    ]
    return pd.DataFrame(rows, columns=["claim", "source", "measurement", "verdict", "study"])

"""The slides' proposition, and our comparisons of the toric estimate with others."""

from collections.abc import Iterator

import pandas as pd

from shufflelab.analysis.estimates import of_repeats
from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Claim, Finding, within

_SOURCE = "Catoni and Mainguy's slides, Proposition"
_GIVEN = "given the independence assumption and the true posterior"
# Where the comparisons are made.
_SIZE, _STEPS = 2000, 100
_NAMED, _RANDOM = ("plain", "ambiguous"), ("random",)


def claims(results: Results) -> Iterator[Claim]:
    runs = results.runs
    exact = runs[runs["part"] == "exact"]
    if (exact["status"] == "ok").any():
        for statement, failed, tried in (
            ("The toric chain is reversible", "irreversible_moves", "moves"),
            ("The toric estimate is unbiased", "biased_sentences", "sentences"),
        ):
            finding = _exactly(exact, failed, tried)
            yield Claim(
                f"{statement}, {_GIVEN}.", _SOURCE, results.name, finding, "paper", "tables/exact"
            )
    if "total_variation" not in runs:
        return
    known = runs[(runs["part"] == "known") & (runs["train_size"] == _SIZE)]
    known = known[known["steps"].fillna(_STEPS) == _STEPS]
    distance = known.pivot(
        index=["source", "repeat"], columns="estimator", values="total_variation"
    )
    for chain, rival, sources, words in (
        ("chain-true", "empirical", _NAMED, "the true grammar beats the empirical measure"),
        ("chain-learned", "empirical", _NAMED, "a learned grammar beats the empirical measure"),
        ("chain-learned", "empirical", _RANDOM, "a learned grammar beats the empirical measure"),
        ("chain-learned", "ngram", _RANDOM, "a learned grammar beats an n-gram model"),
        ("chain-learned", "pcfg-learned", _RANDOM, "a learned grammar beats that grammar's PCFG"),
    ):
        paired = distance[distance.index.isin(sources, level="source")]
        if len(paired) and chain in paired:
            where = (
                "on random grammars"
                if sources == _RANDOM
                else "on the plain and ambiguous grammars"
            )
            what = f"{rival}'s total variation minus {chain}'s, {_SIZE:,} sentences"
            evidence = within(of_repeats(paired[rival] - paired[chain]), what)
            statement = f"The toric estimate with {words}, {where}."
            yield Claim(statement, "ours", results.name, evidence, see="tables/total-variation")


def _exactly(exact: pd.DataFrame, failed: str, tried: str) -> Finding:
    """The cases are enumerated and not drawn, so there is no interval.

    The claim holds only if the same check catches the control, which has a wrong posterior.
    """
    is_control = exact["source"] == "control"
    failures, caught = (int(exact.loc[rows, failed].sum()) for rows in (~is_control, is_control))
    count, missing = int(exact.loc[~is_control, tried].sum()), (exact["status"] != "ok").sum()
    measurement = (
        f"{failures:,} of {count:,} {tried} fail in exact arithmetic; "
        f"with a wrong posterior, {caught:,} fail"
    )
    if missing:
        measurement += f"; {missing} of {len(exact)} cases are missing"
    is_shown = caught and count and not missing
    return Finding("fails" if failures else "holds" if is_shown else "undecided", measurement)

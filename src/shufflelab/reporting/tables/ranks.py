"""The tables of ranks over several corpora."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from shufflelab.analysis.columns import Kind, no_direction
from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.ranks import MIN_DATA_SETS
from shufflelab.analysis.results import Results
from shufflelab.common.words import sentences
from shufflelab.entries.tables import TableOptions
from shufflelab.reporting.contents import Table
from shufflelab.reporting.rankings import TEST, rank_entries, rankings, what_is_ranked
from shufflelab.reporting.tables.comparisons import seen_caveat
from shufflelab.reporting.tables.latex import marked

_HEADINGS = {"p_value": "p", "p_holm": "p (Holm)", "p_friedman": "p (Friedman)"}


def rank_tables(results: Results) -> Iterator[Table]:
    """For each ranking, a table of the learners and one of their pairs."""
    made = list(rankings(results, results.runs))
    for name, title, found, options in made:
        frame, labels = found.table, options.labels
        baseline = frame["baseline"].iloc[0]
        seen = seen_caveat(results, results.runs, options.metric)
        caption = sentences(
            what_is_ranked(results, found, options.metric),
            baseline
            and f"Wins, ties and losses are against {labels.get(baseline, baseline)}, and a star "
            f"marks a difference from it with p < {ALPHA} by {TEST}.",
            found.note,
            seen,
        )
        best = frame.index[frame["mean_rank"] == frame["mean_rank"].min()]
        differing = frame.index[frame["differs"].eq(True)]
        shown = frame.drop(columns=["data_sets", "baseline", "differs"])
        bold = frozenset((row, 1) for row in best if options.bold)
        starred = frozenset((row, 1) for row in differing if options.stars)
        yield replace(
            _table(name, title, caption, shown, options, results.kind), bold=bold, starred=starred
        )
        caption = sentences(
            "Wins, ties and losses count the data sets on which the learner is better than the "
            f"other, equal and worse. The p-values are those of {TEST}.",
            found.note,
            seen,
        )
        pairs = found.pairs.assign(differ=found.pairs["differ"].map({True: "yes", False: "no"}))
        yield _table(f"{name}-pairs", f"{title}: all pairs", caption, pairs, options, results.kind)
    for name, options in rank_entries(results).items():
        if not any(each.name == name or each.name.startswith(f"{name}-") for each in made):
            caption = f"Ranks take two learners with values on {MIN_DATA_SETS} or more data sets."
            if not (options.prefer or results.measure(options.metric).better):
                caption = f"There are no ranks, as {no_direction(options.metric)}."
            yield Table(name, name, caption, pd.DataFrame(columns=["learner"]))


def _table(
    name: str, title: str, caption: str, frame: pd.DataFrame, options: TableOptions, kind: Kind
) -> Table:
    digits = 3 if options.digits is None else options.digits
    formats = {"mean_rank": "{:.2f}", "mean": f"{{:.{digits}f}}"}
    formats |= dict.fromkeys(("wins", "ties", "losses"), "{:.0f}")
    cells = {c: frame[c].map(formats[c].format, "ignore") for c in formats if c in frame}
    cells |= {c: frame[c].replace(options.labels) for c in ("learner", "other") if c in frame}
    headings = kind.headings(frame) | _HEADINGS
    headings["mean"] = f"mean {kind.words(options.metric)}"
    headings |= marked(options.labels)
    return Table(name, title, caption, frame.assign(**cells), headings=headings)

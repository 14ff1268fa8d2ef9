"""The runs of a study of theory, as one row for each instance, version and form of query."""

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.experiments.theory.statements import EXAMPLE, STATEMENTS

KEYS = ["statement", "version", "form"]
_BY_FORM = ["tolerance", "error", "queries", "doublings_to_fail"]


def attempts(results: Results) -> pd.DataFrame:
    """Adds `form`, `allowed`, and whether the error or the queries are past their bounds."""
    runs = results.ok[results.ok["statement"] != EXAMPLE]
    shared = ["repeat", "statement", "version", "n", "alphabet_size", "epsilon", "target"]
    shared += ["query_bound", "failing_source"]
    forms = []
    for form, prefix, factor in (("conditional", "", 1), ("unconditional", "unconditional_", 2)):
        part = runs.reindex(columns=[*shared, *(prefix + name for name in _BY_FORM)])
        part = part.set_axis([*shared, *_BY_FORM], axis="columns").dropna(subset="error")
        forms.append(part.assign(form=form, query_bound=factor * part["query_bound"]))
    frame = pd.concat(forms).sort_index(kind="stable").reset_index(drop=True)
    # The baseline has one form, and its queries have no condition.
    frame.loc[frame["statement"] == "uniform", "form"] = "unconditional"
    is_exact = frame["statement"].isin([name for name in STATEMENTS if STATEMENTS[name].is_exact])
    allowed = frame["epsilon"].mask(is_exact, 0.0)
    return frame.assign(
        allowed=allowed,
        too_wrong=frame["error"] > allowed,
        too_many=frame["queries"] > frame["query_bound"],
    )

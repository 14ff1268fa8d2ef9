"""What the columns of a study of theory mean."""

from shufflelab.analysis.columns import ERROR, AxisColumn, Kind
from shufflelab.experiments.learners.columns import MEASURES

_OF_EACH_FORM = ("error", "queries", "tolerance", "doublings_to_fail")

KIND = Kind(
    axes=dict.fromkeys(("n", "alphabet_size"), AxisColumn(has_own_data=True)),
    measures={
        "error": ERROR,
        "unconditional_error": ERROR,
        "positive_rate": MEASURES["positive_rate"],
    },
    main_measure="error",
    method=None,
    required=(
        *("target", "positive_rate", "query_bound", "failing_source", "r_is_unimodal", "example"),
        *_OF_EACH_FORM,
        *(f"unconditional_{column}" for column in _OF_EACH_FORM),
    ),
)

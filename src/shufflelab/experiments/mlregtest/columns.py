"""What the columns of a study on MLRegTest's languages mean."""

from shufflelab.analysis.columns import ERROR, AxisColumn, Kind
from shufflelab.experiments.learners import columns as learners

_TESTS = ("short_error", "long_error", "short_adversarial_error", "long_adversarial_error")

KIND = Kind(
    axes={
        "language": AxisColumn(is_implied=True),
        # Together these choose a language, whose strings are drawn for it alone.
        **dict.fromkeys(("alphabet_size", "width", "variant"), AxisColumn(has_own_data=True)),
        "train_size": learners.KIND.axes["train_size"],
    },
    measures=learners.MEASURES | dict.fromkeys((*_TESTS, "mean_error"), ERROR),
    main_measure="long_error",
    required=("target", "hypothesis", "train_error", *_TESTS),
    table_axes=("family", "train_size"),
    fetches_files=True,
)

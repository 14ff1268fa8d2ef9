"""What the columns of a study of learners mean."""

from dataclasses import replace

from shufflelab.analysis.columns import (
    ERROR,
    SCORE,
    SHARE,
    TEST_ERROR,
    TIME,
    AxisColumn,
    Kind,
    Measure,
)

_AXES = {
    "grid": AxisColumn(is_implied=True),
    "corpus": AxisColumn(setting="corpus: {}"),
    "alphabet": AxisColumn(setting="alphabet {}", is_implied=True),
    "alphabet_size": AxisColumn(setting="{} symbols"),
    "n": AxisColumn(label="string length n", setting="n = {}", has_own_data=True),
    "test_n": AxisColumn("test string length"),
    "train_size": AxisColumn("training strings", setting="{} training strings"),
    "noise": AxisColumn(label="share of training labels flipped"),
    "target_length": AxisColumn(setting="targets of length {}", is_implied=True),
    "target_kind": AxisColumn(label="kind of target", setting="{} targets"),
    "target": AxisColumn(setting="target {}"),
}
_TEST_SCORE = replace(SCORE, is_of_test_strings=True)
_RIGHT = Measure(better="higher", is_of_test_strings=True, is_minor=True)
_WRONG = replace(_RIGHT, better="lower")

MEASURES = {
    "test_error": TEST_ERROR,
    "test_accuracy": replace(TEST_ERROR, better="higher"),
    "exact_error": ERROR,
    "train_error": replace(ERROR, words="training error"),
    "majority_error": replace(
        ERROR, label="test error of the majority", is_of_test_strings=True, is_minor=True
    ),
    "unseen_error": replace(ERROR, words="error on unseen strings", is_of_test_strings=True),
    "precision": replace(_TEST_SCORE, rests_on="predicted positives"),
    "recall": replace(_TEST_SCORE, rests_on="positives"),
    "recovered": replace(SCORE, label="share of targets recovered", is_flag=True),
    "predicts_one_class": replace(ERROR, is_flag=True, is_minor=True),
    "true_negatives": _RIGHT,
    "true_positives": _RIGHT,
    "false_negatives": _WRONG,
    "false_positives": _WRONG,
    "fit_seconds": replace(TIME, words="seconds to fit", label="time to fit (s)"),
    "fit_cpu_seconds": replace(
        TIME, words="processor seconds to fit", label="processor time to fit (s)", is_minor=True
    ),
    "predict_seconds": replace(
        TIME, words="seconds to predict", label="time to predict (s)", is_minor=True
    ),
    "positive_rate": Measure("share of positives", limits=SHARE, is_minor=True),
    "seen_strings": Measure(is_minor=True),
    "train_available": Measure("training strings available", is_minor=True),
    "left_out_strings": Measure(is_minor=True),
    "takes_seed": Measure(is_flag=True, is_minor=True),
    "test_size": Measure(is_minor=True),
    "test_available": Measure("test strings available", is_minor=True),
    "target_redraws": Measure(is_minor=True),
}
"""Those that need no entry under `metrics`."""
_OF_USUAL_METRICS = {
    "test_f1": replace(_TEST_SCORE, words="test F1"),
    "test_roc_auc": replace(_TEST_SCORE, words="test ROC AUC"),
}

KIND = Kind(
    axes=_AXES,
    measures=MEASURES | _OF_USUAL_METRICS,
    main_measure="test_error",
    required=(
        *("target", "target_redraws", "positive_rate", "hypothesis", "train_error", "test_error"),
        *("majority_error", "exact_error", "precision", "recall", "train_strings", "test_strings"),
    ),
    has_grids=True,
)

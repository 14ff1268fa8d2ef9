"""What the columns of a toric study mean."""

from shufflelab.analysis.columns import ERROR, SCORE, AxisColumn, Kind

KIND = Kind(
    axes={
        "source": AxisColumn(has_own_data=True),
        "train_size": AxisColumn("training sentences"),
    },
    measures={
        **dict.fromkeys(("total_variation", "missing_mass", "outside_mass"), ERROR),
        **dict.fromkeys(("recall", "precision"), SCORE),
    },
    main_measure="total_variation",
    method="estimator",
    required=(
        *("texts", "moves", "irreversible_moves", "sentences", "biased_sentences", "largest_bias"),
        *("pieces", "new_sentences", "new_mass", "acyclic_share", "steps_given_up", "grammar"),
        *("listed_parsed", "listed_reached", "total_variation", "missing_mass", "outside_mass"),
        *("recall", "precision", "test_size", "test_seen", "test_reached", "test_reached_new"),
        *("test_parsed", "likeliest_new", "random_new"),
    ),
    table_axes=("train_size",),
)

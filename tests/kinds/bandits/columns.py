from shufflelab.analysis.columns import AxisColumn, Kind, Measure

KIND = Kind(
    axes={"arms": AxisColumn("number of arms", has_own_data=True)},
    measures={
        # Each name would suggest the opposite direction.
        "regret_score": Measure("regret", better="lower"),
        "avoided_loss": Measure(better="higher"),
        "wait": Measure(label="time to decide", better="lower", is_time=True),
    },
    main_measure="regret_score",
    table_axes=("arms",),
)

"""Speed as ratios within one run. Each module has `measure()`, which yields `Ratio`s."""

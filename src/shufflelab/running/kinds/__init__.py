"""One module per kind of study: `check`, `warm_up` and `execute`."""

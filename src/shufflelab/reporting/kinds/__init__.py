"""One module per kind of study: `summary`, `figures` and `tables`."""

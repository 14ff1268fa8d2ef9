"""One module per kind of study: its schema and its plan."""

"""One folder for each kind of study: its `schema`, how to `run` it, and its `report`."""

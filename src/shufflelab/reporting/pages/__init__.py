"""Web pages that hold figures, tables and models, and need no network."""

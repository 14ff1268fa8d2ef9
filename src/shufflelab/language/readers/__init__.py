"""The formats in which other tools write automata."""

"""The parts of a run that tests a theorem."""

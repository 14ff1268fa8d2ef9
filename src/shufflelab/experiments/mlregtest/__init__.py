"""Studies on the languages of the MLRegTest benchmark."""

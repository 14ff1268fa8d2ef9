"""A study's figures, drawn with matplotlib."""

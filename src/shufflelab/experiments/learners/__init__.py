"""Studies that compare learners on strings with planted or given labels."""

"""Distributions over strings, exact probabilities under them, and statistical-query oracles."""

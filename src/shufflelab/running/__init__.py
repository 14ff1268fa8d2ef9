"""Executing planned runs and storing their results."""

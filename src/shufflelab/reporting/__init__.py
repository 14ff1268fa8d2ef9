"""Figures, tables, claims and reports, made from result tables alone."""

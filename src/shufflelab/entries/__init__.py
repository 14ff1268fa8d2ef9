"""The parts of a study file that reports read: claims, metrics, tables and figures.

Planning imports this package, so it stays light.
"""

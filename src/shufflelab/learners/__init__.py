"""Scikit-learn classifiers over strings."""

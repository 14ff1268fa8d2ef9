"""Training and test sets, one module per kind of corpus."""

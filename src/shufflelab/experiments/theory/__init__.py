"""Studies that test the theorems of the paper."""

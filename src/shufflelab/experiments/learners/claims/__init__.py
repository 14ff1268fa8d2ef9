"""The claims that the shipped studies test.

Each module has `claims(results)`, which yields the claims that one shipped study bears on.
"""

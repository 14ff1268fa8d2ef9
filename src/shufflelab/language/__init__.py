"""Strings, shuffle ideals and their automata."""

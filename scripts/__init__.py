"""Upkeep of the repository; the Makefile calls these."""

"""Limits that both study files and learners enforce."""

MAX_STRING_LENGTH = 1_000_000
# A Gram matrix of this many strings takes 2 GiB.
MAX_GRAM_STRINGS = 16_384

"""Rule lists and scorecards, on one pattern search. Neither is in the paper."""

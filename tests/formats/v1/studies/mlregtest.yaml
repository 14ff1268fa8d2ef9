kind: mlregtest
description: >-
  Our search learner beside the paper's greedy learner on MLRegTest's 90 unions of shuffle ideals
  (coSP) and their complements (SP). The strings are drawn anew, after the published protocol.
seed: 2014
grid: {train_size: [1000]}
test_size: 1000
learners:
  # The languages have two to five patterns; the learner is not told how many.
  - {name: search, params: {max_patterns: 8}}
  - greedy

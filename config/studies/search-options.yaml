description: >-
  What the option “tighten” and the rule-list learner cost on NSF text, where one plain pattern
  explains the labels, neither class is rare, and symbols are not independent.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [56]
  train_size: [64, 1024]
  noise: [0.0, 0.1]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 50
learners:
  - search
  - {name: search, id: search-tight, params: {tighten: true}}
  - rules
figures: {average: mean}
claims:
  - text: Rules errs on at most 0.2% for 90% of targets, at n = 56 from 1,024 strings with 10% noise.
    learner: rules
    at_most: 0.002
    share: 0.9
    at: {train_size: 1024, noise: 0.1}
    see: tables/error
  - text: With tighten, search errs on at most 0.2% for 90% of targets, at n = 56 from 1,024 strings, with no noise and with 10%.
    learner: search-tight
    at_most: 0.002
    share: 0.9
    at: {train_size: 1024}
    see: tables/error

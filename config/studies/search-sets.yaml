description: >-
  Targets whose steps are sets of one to three symbols. Our search learner with and without sets,
  beside the paper's greedy learner, which has none.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [32]
  train_size: [4096]
  target_kind: [extended]
  target_length: [4, 6, 8]
  noise: [0.0, 0.1]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 25
learners:
  - {name: search, params: {symbol_sets: true}}
  - {name: search, id: search-without-sets}
  - greedy
figures: {average: mean}
claims:
  - text: Search errs on at most 1% for 80% of targets, where a target has {target_length} symbol sets.
    learner: search
    at_most: 0.01
    share: 0.8
    at: {target_length: [4, 8], noise: 0.0}
    each: target_length
    see: tables/error

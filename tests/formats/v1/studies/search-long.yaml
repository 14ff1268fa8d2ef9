description: >-
  Our search learner beside the paper's greedy learner on strings far longer than the paper's. The
  kernel machines are too slow for them.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid: {noise: [0.0, 0.1]}
grids:
  length: {n: [64, 128, 256], train_size: [1024, 8192]}
  letters:
    alphabet: [abcdefghijklmnopqrstuvwxyz]
    n: [256]
    target_length: [10]
    train_size: [4096]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 20
learners: [search, greedy]
figures: {average: mean}

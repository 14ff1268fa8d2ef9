description: >-
  Our search learner beside the paper's greedy learner with flipped training labels, at each of the
  paper's string lengths. The study `search` adds a kernel machine at n = 56.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [16, 24, 32, 40, 48, 56]
  train_size: [1024]
  noise: [0.0, 0.1, 0.2]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 20
learners: [search, greedy]
figures: {average: mean}

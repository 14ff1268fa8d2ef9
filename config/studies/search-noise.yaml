description: >-
  Our search learner beside the paper's greedy learner with flipped training labels, at each of the
  paper's string lengths. The study “search” adds a kernel machine at n = 56.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [16, 24, 32, 40, 48, 56]
  train_size: [1024]
  noise: [0.0, 0.1, 0.2]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 50
learners: [search, greedy, greedy-prefix]
figures: {average: mean}
claims:
  - text: Search errs on at most 0.2% for 90% of targets, at every n from 16 to 56, with no noise and with 10%.
    learner: search
    at_most: 0.002
    share: 0.9
    at: {noise: [0.0, 0.1]}
    every: n
    see: tables/error
  - text: Search errs on at most 1% for 90% of targets, at n = 56 with 20% noise.
    learner: search
    at_most: 0.01
    share: 0.9
    at: {n: 56, noise: 0.2}
    see: tables/error

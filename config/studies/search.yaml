description: >-
  Our search learner beside the paper's greedy learner and our strongest kernel machine, at the
  paper's string lengths, with clean and with flipped training labels.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid: {train_size: [1024]}
grids:
  length: {n: [16, 24, 32, 40, 48, 56]}
  noise: {n: [56], noise: [0.0, 0.1, 0.2]}
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 20
learners: [search, greedy, greedy-prefix, kernel-capped]
figures: {average: mean}
claims:
  - text: Search is more accurate than greedy without noise, pooled over n = 16 to 56.
    metric: test_accuracy
    better: search
    than: greedy
    at: {grid: length}
    see: tables/error-length
  - text: Search is more accurate than greedy-prefix without noise, pooled over n = 16 to 56.
    metric: test_accuracy
    better: search
    than: greedy-prefix
    at: {grid: length}
    see: tables/error-length
  - text: Search is more accurate than kernel-capped without noise, pooled over n = 16 to 56.
    metric: test_accuracy
    better: search
    than: kernel-capped
    at: {grid: length}
    see: tables/error-length
  - text: At n = 56 search is more accurate than greedy-prefix and kernel-capped, with 10% and with 20% noise.
    metric: test_accuracy
    better: search
    than: [greedy-prefix, kernel-capped]
    at: {grid: noise, noise: [0.1, 0.2]}
    every: noise
    see: tables/error-noise

description: >-
  How many training strings the paper's greedy learner, our search learner and our strongest kernel
  machine need on the NSF text. Training sets are nested, and all sizes share their targets.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [16, 24, 32, 40, 48]
  train_size: [16, 32, 64, 128, 256, 512, 1024]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 10
learners: [greedy, search, kernel-capped]
figures:
  x: train_size
  custom:
    strings-needed: {kind: sample-complexity, x: n, error: 0.05, share: 0.9}
    error-map: {kind: heatmap, x: n, y: train_size}

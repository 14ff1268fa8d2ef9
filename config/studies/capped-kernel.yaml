description: >-
  Greedy against the capped kernel at n = 16, where the two are too close for the 50 repeats of
  baselines. The seed is new, so no run of that study is counted again.
seed: 2015
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [16]
  train_size: [1024]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 150
learners: [greedy, kernel-capped]
claims:
  - text: Greedy is more accurate than the capped kernel at n = {n}, on 150 new targets.
    metric: test_accuracy
    better: greedy
    than: kernel-capped
    each: n
    group: corrected
    source: Chen, section 5, against a baseline of ours

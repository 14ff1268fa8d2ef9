description: >-
  The experiment of section 5 of Chen (2014): greedy against the kernel machine as strings grow.
  The paper fixes the data set, the two learners and that n varies; the rest is our reconstruction.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [16, 24, 32, 40, 48, 56]
  train_size: [1024]
test_size: 1024
repeats: 10
learners: [greedy, kernel, majority]
claims:
  # Ten repeats are too few to judge each n. The study `baselines` does that with fifty.
  - text: Greedy is more accurate than the kernel machine, pooled over n = 16 to 56.
    metric: test_accuracy
    better: greedy
    than: kernel
    group: paper
    source: Chen, section 5
    see: figures/main
  - text: Greedy fits faster than the kernel machine at every n.
    better: greedy
    than: kernel
    metric: fit_seconds
    factor: 1
    every: n
    group: paper
    source: Chen, section 5
    see: figures/main
figures:
  # The paper draws its times as bars on a logarithmic axis, so its reproduction does too.
  time: bars
  # To draw the appendix's values over ours, list them in a CSV file (learner, n, test_error):
  # overlay: appendix.csv

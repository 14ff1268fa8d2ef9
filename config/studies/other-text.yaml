description: >-
  Our repeat of the paper's experiment on other text: later abstracts, and the letters g to o. The
  paper has no such experiment.
seed: 2014
corpus: {kind: nsf, train_years: [1999], test_years: [1998], alphabet: ghijklmno}
grid:
  n: [16, 24, 32, 40, 48, 56]
  train_size: [1024]
test_size: 1024
repeats: 40
learners: [greedy, kernel, majority]
claims:
  - text: On other text too, greedy is more accurate than the kernel machine, pooled over n.
    metric: test_accuracy
    better: greedy
    than: kernel
    see: figures/main
  - text: On other text too, greedy fits faster than the kernel machine at every n.
    better: greedy
    than: kernel
    metric: fit_seconds
    factor: 1
    every: n
    see: figures/main

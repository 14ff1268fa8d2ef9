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
# To draw the appendix's values over ours, list them in a CSV file (learner, n, test_error):
# figures: {overlay: appendix.csv}

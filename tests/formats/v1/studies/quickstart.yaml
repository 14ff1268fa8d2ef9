description: >-
  A small version of the paper's experiment on the built-in synthetic corpus. It needs no download.
seed: 2014
corpus: {kind: builtin, alphabet: abcdefgh}
grid:
  n: [16, 24, 32, 40, 48, 56]
  train_size: [512]
test_size: 512
repeats: 10
learners: [greedy, kernel, majority]

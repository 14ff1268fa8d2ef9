description: >-
  How the time to fit grows with the number of strings N, their length n and the alphabet's size s,
  one at a time, at a fixed target length. The times are those of our implementations.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [64]
  # The kernel affords the first size. Greedy needs the second to outgrow its fixed costs.
  train_size: [768, 16384]
  target_length: [5]
grids:
  strings: {train_size: [128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]}
  length: {n: [16, 32, 64, 128]}
  alphabet: {alphabet: [abcd, abcdefgh, abcdefghijklmnop, abcdefghijklmnopqrstuvwxyz]}
test_size: 256
positive_rate: [0.05, 0.95]
repeats: 10
learners:
  - greedy
  - {name: kernel, up_to: {train_size: 2048}}

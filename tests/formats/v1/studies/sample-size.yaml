description: >-
  Learning curves and time curves for the paper's two learners. Training sets are nested, and all
  sizes share their targets and test strings.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [24, 40, 56]
  train_size: [64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]
test_size: 1024
repeats: 10
learners:
  - greedy
  - {name: kernel, up_to: {train_size: 4096}}
  - majority

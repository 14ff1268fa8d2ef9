description: >-
  Does the conclusion of Chen (2014) depend on how we filled in its experiment? Each choice that we
  had to make is changed, first one at a time and then in combinations drawn at random.
kind: sensitivity
seed: 2014
n: [16, 24, 32, 40, 48, 56]
test_size: 1024
repeats: 10
# The first option of each choice is that of the study `paper`.
choices:
  alphabet: [abcdefgh, aeit, abcdefghijklmnopqrstuvwxyz]  # a, e, i and t are the commonest letters
  strings: [windows, starts]
  target_rule: [full, half, 4]
  balanced: [false, true]
  train_size: [1024, 256, 4096]
  years: [{train: 1993, test: 1992}, {train: 1990, test: 1991}, {train: 1994, test: 1993}]
  recount: [true, false]
  drop: [1, 2]
  normalize: [true, false]
  C: [cv, 1]
combinations: 60
# The kernel machine takes about ten times as long on 4,096 strings as on 1,024.
weights: {train_size: [4, 4, 1]}

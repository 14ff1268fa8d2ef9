description: >-
  Learning curves of the statistical-query learners, greedy and search on each kind of source, and on
  NSF text, where none of their assumptions hold. Each repeat draws its own source and target.
seed: 2014
grid:
  n: [20]
  train_size: [50, 500, 5000, 50000]
grids:
  principal:
    corpus:
      - {kind: uniform, alphabet: abcd}
      - {kind: iid, alphabet: abcd}
      - {kind: product, alphabet: abcd}
      - {kind: markov, alphabet: abcd}
      - &nsf {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcd}
  extended:
    corpus:
      - {kind: iid, alphabet: abcd}
      - {kind: product, alphabet: abcd}
      - *nsf
    target_kind: [extended]
    target_length: [7]
test_size: 10000
positive_rate: [0.1, 0.9]
repeats: 10
learners:
  - uniform
  - iid
  - product
  - markov
  - greedy
  - search
  - {name: search, id: search-sets, params: {symbol_sets: true}}
figures: {x: train_size, average: mean}

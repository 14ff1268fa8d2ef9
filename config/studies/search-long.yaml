description: >-
  Our search learner beside the paper's greedy learner on strings far longer than the paper's. The
  kernel machines are too slow for them.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid: {noise: [0.0, 0.1]}
grids:
  length: {n: [64, 128, 256], train_size: [1024, 8192]}
  letters:
    alphabet: [abcdefghijklmnopqrstuvwxyz]
    n: [256]
    target_length: [10]
    train_size: [4096]
  n512: {n: [512], train_size: [2048]}
  n1024:
    # One year has too little text for this many strings.
    corpus: {kind: nsf, name: two-years, train_years: [1993, 1994], test_years: [1992], alphabet: abcdefgh}
    n: [1024]
    target_length: [100]
    train_size: [4096]
    noise: [0.0]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 26
learners: [search, greedy]
figures: {average: mean}
claims:
  - text: Search errs on at most 0.5% for 80% of targets, at n = 128 from 1,024 strings.
    learner: search
    at_most: 0.005
    share: 0.8
    at: {n: 128, train_size: 1024, noise: 0.0}
    see: tables/error-length
  - text: Search errs on at most 0.5% for 80% of targets, at n = 128 from 8,192 strings with 10% noise.
    learner: search
    at_most: 0.005
    share: 0.8
    at: {n: 128, train_size: 8192, noise: 0.1}
    see: tables/error-length
  - text: Search errs on at most 1% for 80% of targets, at n = 256 from 8,192 strings.
    learner: search
    at_most: 0.01
    share: 0.8
    at: {n: 256, train_size: 8192, noise: 0.0}
    see: tables/error-length
  - text: Search errs on at most 1% for 80% of targets, over 26 letters at n = 256.
    learner: search
    at_most: 0.01
    share: 0.8
    at: {grid: letters, noise: 0.0}
    see: tables/error-letters
  - text: Search errs on at most 1% for 80% of targets, at n = 1,024 from 4,096 strings, where a target has 100 symbols.
    learner: search
    at_most: 0.01
    share: 0.8
    at: {grid: n1024}
    see: tables/error-n1024
  - text: Search errs on at most 0.2% for 80% of targets, at n = 256 from 1,024 strings with 10% noise.
    learner: search
    at_most: 0.002
    share: 0.8
    at: {n: 256, train_size: 1024, noise: 0.1}
    see: tables/error-length
  - text: Search errs on at most 1% for 80% of targets, at n = 512 from 2,048 strings with 10% noise.
    learner: search
    at_most: 0.01
    share: 0.8
    at: {grid: n512, noise: 0.1}
    see: tables/error-n512

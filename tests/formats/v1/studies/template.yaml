# Run this study with `shufflelab run FILE`; add --dry-run to count its runs first.
version: 1
description: Greedy against search, as strings grow and labels go wrong.
# Every draw derives from this seed and the names of the axes.
seed: 2014

# Where the strings come from. Paths are relative to this file.
corpus: {kind: builtin, alphabet: abcdefgh}   # synthetic, no download
# corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
# corpus: {kind: text, train_files: [book.txt], alphabet: abcdefgh}
# corpus: {kind: markov, alphabet: abcd}      # or uniform, iid, product

# Each list is an axis, and every combination runs. Figures follow the axes that vary.
grid:
  n: [16, 24, 32]                        # string length
  train_size: [256]
  noise: [0.0, 0.1]                      # the share of training labels flipped
  # alphabet: [abcd, abcdefgh]
  # target_length: [2, 4]                # by default ceil(n / alphabet size)
  # target_kind: [principal, extended]   # extended targets have symbol sets
  # target: ["(a|b)ce"]                  # in place of random targets

test_size: 512
repeats: 5                               # each draws new strings and a new target
# positive_rate: [0.1, 0.9]              # redraw targets outside this share of positives
# timeout: 600                           # seconds a run

# Built in: greedy, greedy-cv, search, kernel, kernel-capped, kernel-universal, uniform, iid,
# product, markov, majority. Your own scikit-learn classifier is written module:Class.
learners:
  - greedy
  - search
  # - {name: greedy, id: greedy-fixed, grid: {ratio: [0.5, 1.0]}}
  # - {name: kernel, params: {C: 10}, up_to: {n: 24}}

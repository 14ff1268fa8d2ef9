# Run this study with `shufflelab run FILE`; add --dry-run to count its runs first.
version: 1
description: Greedy against search, as strings grow and labels go wrong.
# Every random draw derives from this seed.
seed: 2014

# Where the strings come from. Paths are relative to this file.
corpus: {kind: builtin, alphabet: abcdefgh}   # synthetic, no download
# corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
# corpus: {kind: text, train_files: [book.txt], alphabet: abcdefgh}
# corpus: {kind: markov, alphabet: abcd}      # or uniform, iid, product
# corpus: {kind: labelled, file: mine.csv}    # your labels: remove n and test_size below

# A hidden pattern, the target, labels the strings. Each list below is an axis, and every
# combination of their values runs. Figures and tables follow the axes that vary.
grid:
  n: [16, 24, 32]                        # string length
  # test_n: [32, 64]                     # test each fit on strings of these lengths
  train_size: [256]                      # for labelled strings, also shares such as [0.5, 1.0]
  noise: [0.0, 0.1]                      # the share of training labels flipped
  # alphabet: [abcd, abcdefgh]
  # alphabet_size: [2, 4, 8]             # in its place: the corpus's first letters
  # target_length: [2, 4]                # by default ceil(n / alphabet size)
  # target_kind: [principal, extended]   # extended targets have symbol sets
  # target: ["(a|b)ce"]                  # in place of random targets; each may also be
  #                                      # {regex: ".*ab.*"} or {automaton: FILE}

test_size: 512
repeats: 5                               # each draws new strings and a new target
# positive_rate: [0.1, 0.9]              # redraw targets outside this share of positives
# balanced: true                         # half of each class, in training and test
# timeout: 600                           # seconds a run

# Built in: greedy, greedy-cv, greedy-prefix, search, rules, scorecard, kernel, kernel-capped,
# kernel-universal, ngram-tuned, ngram-logistic, ngram-forest, ngram-lasso, rpni, uniform, iid,
# product, markov, majority.
# Your own scikit-learn classifier is written module:Class.
learners:
  - greedy
  - search
  # - {name: greedy, id: swept, grid: {ratio: [0.5, 1.0]}}     # a run for each value
  # - {name: greedy, id: tuned, tune: {ratio: [0.5, 1, 2]}}    # chosen by cross-validation
  # - {name: rules, tune: {max_rules: [4, 16]}, tune_metric: f1_macro}
  # - {name: kernel, params: {C: 10}, up_to: {n: 24}}          # left out at larger n
# baseline: greedy                       # tables/paired compares with it; by default the first

# Measures besides the error: scikit-learn's scorers, or your own module:function.
# metrics: [balanced_accuracy, f1]       # the columns test_balanced_accuracy and test_f1

# Tables for a paper, with the best entry in bold and significant differences starred.
# tables:
#   noisy: {metric: test_error, at: {noise: 0.1}}              # tables/noisy.tex

# What should hold. The report gives each claim a verdict.
# claims:
#   - {text: Search beats greedy under noise., better: search, than: greedy, at: {noise: 0.1}}
#   - {text: Search recovers most targets., learner: search, metric: recovered, at_least: 1, share: 0.5}

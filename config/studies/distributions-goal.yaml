description: >-
  A claim of ours for the statistical-query learners: from 100,000 strings of its own kind of source, each
  has an exact error of at most 0.01 on 90% of targets. Every symbol has a chance of 0.05 or more.
seed: 2014
grid:
  n: [20]
  train_size: [100000]
grids:
  principal:
    corpus:
      - {kind: uniform, alphabet: abcd}
      - {kind: markov, alphabet: abcd, min_probability: 0.05}
  extended:
    corpus:
      - {kind: iid, alphabet: abcd, min_probability: 0.05}
      - {kind: product, alphabet: abcd, min_probability: 0.05}
    target_kind: [extended]
    target_length: [7]
test_size: 10000
positive_rate: [0.1, 0.9]
repeats: 100
# The study `distributions` runs each learner on the other sources too.
learners:
  - {name: uniform, corpora: uniform}
  - {name: iid, corpora: iid}
  - {name: product, corpora: product}
  - {name: markov, corpora: markov}
figures: {average: mean}
claims:
  - text: From 100,000 strings of its own kind, uniform errs by at most 0.01 on 90% of targets.
    learner: uniform
    at: {corpus: uniform}
    <<: &goal {metric: exact_error, at_most: 0.01, share: 0.9}
  - text: From 100,000 strings of its own kind, markov errs by at most 0.01 on 90% of targets.
    learner: markov
    at: {corpus: markov}
    <<: *goal
  - text: From 100,000 strings of its own kind, iid errs by at most 0.01 on 90% of targets.
    learner: iid
    at: {corpus: iid}
    <<: *goal
  - text: From 100,000 strings of its own kind, product errs by at most 0.01 on 90% of targets.
    learner: product
    at: {corpus: product}
    <<: *goal

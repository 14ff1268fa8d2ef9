kind: toric
description: >-
  Catoni and Mainguy's toric grammars. The proposition and the 15 sentences with their grammar are
  the slides'; the learner, the known grammars, the baselines and the real text are ours.
seed: 2014
repeats: 10
exact: true
slides: {steps: [50, 1000, 5000]}
known:
  - {grammar: [plain, ambiguous], train_size: [125, 500, 2000]}
  - {grammar: [plain, ambiguous], steps: [1, 10, 100]}
  # The dearest runs vary least, so they have fewer repeats.
  - {grammar: [plain, ambiguous], train_size: 8000, repeats: 3}
  - {grammar: [plain, ambiguous], steps: 400, repeats: 3}
  # Each repeat draws a grammar of its own.
  - {grammar: random, train_size: [125, 2000], repeats: 30}
languages:
  - {language: scan, train_size: [30, 100, 300, 1000]}
  - {language: adjectives, train_size: [12, 25, 50]}
  - {language: anbn, train_size: [12, 50, 200]}
  - {language: [grid-4, grid-5, grid-6, grid-8]}
texts:
  - kind: nsf
    train_years: [1993]
    test_years: [1992]
    max_words: 12
    train_size: [750, 3000]
    steps: [100, 1000]
    repeats: 2

# Our targets for the learner. They are set for the means over these repeats, so they have no interval.
claims:
  - text: From each grid less its diagonal, the toric learner's recall is 1.
    learner: chain-learned
    metric: recall
    at_least: 1
    at: {source: [grid-4, grid-5, grid-6, grid-8]}
    every: source
    interval: false
    see: tables/languages
  - text: From each grid less its diagonal, the toric learner's precision is 1.
    learner: chain-learned
    metric: precision
    at_least: 1
    at: {source: [grid-4, grid-5, grid-6, grid-8]}
    every: source
    interval: false
    see: tables/languages
  - text: From 200 sentences of aⁿbⁿ, the toric learner's recall is 1.
    learner: chain-learned
    metric: recall
    at_least: 1
    at: {source: anbn, train_size: 200}
    interval: false
    see: tables/languages
  - text: From 200 sentences of aⁿbⁿ, the toric learner's precision is 1.
    learner: chain-learned
    metric: precision
    at_least: 1
    at: {source: anbn, train_size: 200}
    interval: false
    see: tables/languages
  - text: From 50 sentences with adjectives, the toric learner's recall is at least 0.98.
    learner: chain-learned
    metric: recall
    at_least: 0.98
    at: {source: adjectives, train_size: 50}
    interval: false
    see: tables/languages
  - text: From 50 sentences with adjectives, the toric learner's precision is at least 0.99.
    learner: chain-learned
    metric: precision
    at_least: 0.99
    at: {source: adjectives, train_size: 50}
    interval: false
    see: tables/languages
  - text: From 100 of SCAN's commands, the toric learner's recall is at least 0.8.
    learner: chain-learned
    metric: recall
    at_least: 0.8
    at: {source: scan, train_size: 100}
    interval: false
    see: tables/languages
  - text: From 100 of SCAN's commands, the toric learner's precision is at least 0.95.
    learner: chain-learned
    metric: precision
    at_least: 0.95
    at: {source: scan, train_size: 100}
    interval: false
    see: tables/languages
  - text: From 300 of SCAN's commands, the toric learner's recall is at least 0.98.
    learner: chain-learned
    metric: recall
    at_least: 0.98
    at: {source: scan, train_size: 300}
    interval: false
    see: tables/languages
  - text: From 300 of SCAN's commands, the toric learner's precision is at least 0.99.
    learner: chain-learned
    metric: precision
    at_least: 0.99
    at: {source: scan, train_size: 300}
    interval: false
    see: tables/languages
  - text: On random grammars, the toric estimate with a learned grammar has a total variation of at most 0.15.
    learner: chain-learned
    metric: total_variation
    at_most: 0.15
    at: {source: random, train_size: 2000, steps: 100}
    interval: false
    see: tables/total-variation
  # These bounds are figures that the learner has reached, so they show when a change makes it worse.
  - text: On 2,000 sentences of the plain grammar, the toric estimate has a total variation of at most 0.068.
    learner: chain-learned
    metric: total_variation
    at_most: 0.068
    at: {source: plain, train_size: 2000, steps: 100}
    interval: false
    see: tables/total-variation
  - text: On 2,000 sentences of the ambiguous grammar, the toric estimate has a total variation of at most 0.102.
    learner: chain-learned
    metric: total_variation
    at_most: 0.102
    at: {source: ambiguous, train_size: 2000, steps: 100}
    interval: false
    see: tables/total-variation
  - text: The learned grammar parses at least 74 of the slides' 79 listed sentences.
    learner: chain-learned
    metric: listed_parsed
    at_least: 74
    at: {source: slides, steps: 5000}
    interval: false
    see: tables/slides
  - text: In 5,000 steps with the learned grammar, the chain reaches at least 74 of the slides' 79 listed sentences.
    learner: chain-learned
    metric: listed_reached
    at_least: 74
    at: {source: slides, steps: 5000}
    interval: false
    see: tables/slides

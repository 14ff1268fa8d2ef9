kind: mlregtest
description: >-
  Our search and rule-list learners on MLRegTest's 270 subsequence languages: unions of shuffle ideals
  (coSP), their complements (SP) and piecewise-testable languages (PT). The strings are drawn anew,
  after the published protocol.
seed: 2014
grid: {family: [coSP, SP, PT], train_size: [1000]}
test_size: 1000
learners:
  # The languages have two to five patterns; no learner is told how many.
  - {name: search, params: {max_patterns: 8}}
  - {name: search, id: search-tight, params: {max_patterns: 8, tighten: true}, only: {family: [coSP, SP]}}
  - rules
  - {name: rules, id: rules-tight, params: {tighten: true}, only: {family: [coSP, SP]}}
  - {name: greedy, only: {family: [coSP, SP]}}
  - {name: kernel-capped, only: {family: PT, variant: [1, 8]}}
  - {name: ngram-logistic, only: {family: PT, variant: [1, 8]}}
# Each claim is about a whole family, which is no sample of a larger one, so none has an interval.
claims:
  - text: Search errs on at most 1% of the short test strings of MLRegTest's {family} languages.
    learner: search
    metric: short_error
    at_most: 0.01
    at: {family: [coSP, SP]}
    each: family
    interval: false
    see: tables/error
  - text: Search errs on at most 1% of the long test strings of MLRegTest's {family} languages.
    learner: search
    metric: long_error
    at_most: 0.01
    at: {family: [coSP, SP]}
    each: family
    interval: false
    see: tables/error
  - text: Search errs on at most 1% of the short adversarial test strings of MLRegTest's {family} languages.
    learner: search
    metric: short_adversarial_error
    at_most: 0.01
    at: {family: [coSP, SP]}
    each: family
    interval: false
    see: tables/error
  - text: Search errs on at most 1% of the long adversarial test strings of MLRegTest's {family} languages.
    learner: search
    metric: long_adversarial_error
    at_most: 0.01
    at: {family: [coSP, SP]}
    each: family
    interval: false
    see: tables/error
  - text: With tighten, search errs on at most 1.5% of the short adversarial test strings of the coSP languages.
    learner: search-tight
    metric: short_adversarial_error
    at_most: 0.015
    at: {family: coSP}
    interval: false
    see: tables/error
  - text: With tighten, search errs on at most 1.5% of the long adversarial test strings of the coSP languages.
    learner: search-tight
    metric: long_adversarial_error
    at_most: 0.015
    at: {family: coSP}
    interval: false
    see: tables/error
  - text: With tighten, search recovers at least 80 of the 90 coSP languages exactly.
    learner: search-tight
    metric: recovered
    at_least: 0.888
    at: {family: coSP}
    interval: false
    see: tables/error
  - text: Rules, not told the direction, errs on at most 0.5% of the short test strings of the {family} languages.
    learner: rules
    metric: short_error
    at_most: 0.005
    at: {family: [coSP, SP]}
    each: family
    interval: false
    see: tables/error
  - text: Rules, not told the direction, errs on at most 0.5% of the long test strings of the {family} languages.
    learner: rules
    metric: long_error
    at_most: 0.005
    at: {family: [coSP, SP]}
    each: family
    interval: false
    see: tables/error
  - text: Rules errs on at most 0.2% of the short test strings of the PT languages.
    learner: rules
    metric: short_error
    at_most: 0.002
    at: {family: PT}
    interval: false
    see: tables/error
  - text: Rules errs on at most 2% of the long test strings of the PT languages.
    learner: rules
    metric: long_error
    at_most: 0.02
    at: {family: PT}
    interval: false
    see: tables/error
  - text: Rules errs on at most 1.5% of the short adversarial test strings of the PT languages.
    learner: rules
    metric: short_adversarial_error
    at_most: 0.015
    at: {family: PT}
    interval: false
    see: tables/error
  - text: Rules errs on at most 1.5% of the long adversarial test strings of the PT languages.
    learner: rules
    metric: long_adversarial_error
    at_most: 0.015
    at: {family: PT}
    interval: false
    see: tables/error
  - text: With tighten, rules errs on at most 1.5% of the short adversarial test strings of the coSP languages.
    learner: rules-tight
    metric: short_adversarial_error
    at_most: 0.015
    at: {family: coSP}
    interval: false
    see: tables/error
  - text: With tighten, rules recovers at least 80 of the 90 coSP languages exactly.
    learner: rules-tight
    metric: recovered
    at_least: 0.888
    at: {family: coSP}
    interval: false
    see: tables/error

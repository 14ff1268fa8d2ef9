kind: mlregtest
description: >-
  Rule lists and state merging on languages from each of MLRegTest's 16 families, chosen by the seed.
  The automata are downloaded, and the strings are drawn anew, after the published protocol.
seed: 2014
grid:
  family: [SL, coSL, SP, coSP, TSL, TcoSL, LT, PT, TLT, LTT, TLTT, PLT, TPLT, SF, Zp, Reg]
  per_family: 10
  train_size: [1000]
test_size: 1000
learners:
  - rules
  - {name: rules, id: rules-tight, params: {tighten: true}}
  - {name: rpni, only: {per_family: 3}}
# Each claim is about the languages that were run, which count alike, so none has an interval.
claims:
  - text: >-
      From 1,000 strings, rules with tighten has a mean accuracy of at least 0.97 over the four tests,
      on the study's languages of the 14 star-free families.
    learner: rules-tight
    metric: mean_error
    at_most: 0.03
    at: {family: [SL, coSL, SP, coSP, TSL, TcoSL, LT, PT, TLT, LTT, TLTT, PLT, TPLT, SF]}
    draws: [language]
    interval: false
    see: tables/accuracy
  - text: On the study's star-free languages, rules errs less with tighten than without.
    better: rules-tight
    than: rules
    metric: mean_error
    at: {family: [SL, coSL, SP, coSP, TSL, TcoSL, LT, PT, TLT, LTT, TLTT, PLT, TPLT, SF]}
    draws: [language]
    interval: false
    see: tables/accuracy
  - text: On the languages that both were given, rules errs less than state merging.
    better: rules
    than: rpni
    metric: mean_error
    draws: [language]
    interval: false
    see: tables/error-shared

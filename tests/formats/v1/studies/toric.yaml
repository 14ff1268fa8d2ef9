kind: toric
description: >-
  Catoni and Mainguy's toric grammars. The proposition and the 15 sentences with their grammar are
  the slides'; the learner, the known grammars, the baselines and the real text are ours.
seed: 2014
repeats: 10
exact: true
slides: {steps: [50, 1000, 5000]}
known:
  - {grammar: [plain, ambiguous], train_size: [125, 500, 2000, 8000]}
  - {grammar: [plain, ambiguous], steps: [1, 10, 100, 400]}
  # Each repeat draws a grammar of its own. The learner's penalty was not tuned on these.
  - {grammar: random, train_size: [125, 500, 2000], repeats: 30}
texts:
  - kind: nsf
    train_years: [1993]
    test_years: [1992]
    max_words: 12
    train_size: [750, 3000]
    steps: [100, 1000]
    repeats: 3

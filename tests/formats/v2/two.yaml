grid:
  corpus:
    - {kind: labelled, name: copies, file: train.csv}
    - {kind: labelled, name: fixed, file: train.csv, test_file: test.csv}
repeats: 6
learners: [majority, greedy-prefix]
metrics: [f1]
claims:
  - {text: Greedy beats the majority., better: greedy-prefix, than: majority, each: corpus}
  - {text: Its models are small., learner: greedy-prefix, metric: model_size, at_most: 3}

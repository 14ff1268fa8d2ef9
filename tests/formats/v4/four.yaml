grid:
  corpus:
    - {kind: labelled, name: random, file: visits.csv, positive: "yes"}
    - {kind: labelled, name: by-day, file: visits.csv, positive: "yes", time_column: day}
repeats: 3
learners: [majority, scorecard, "short:Short"]
metrics: [f1]
claims:
  - {text: The scorecard beats the majority., better: scorecard, than: majority, each: corpus}

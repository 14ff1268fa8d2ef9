corpus: {kind: builtin}
grid: {n: [16, 24], train_size: 256}
repeats: 3
learners: [greedy, greedy-cv]
figures: {overlay: ov.csv}

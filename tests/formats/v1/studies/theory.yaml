description: >-
  The paper's theorems, corollaries and lemmas on random instances, in rational arithmetic, against
  an adversary that moves every answer by the whole tolerance.
kind: theory
seed: 2014
repeats: 200
instances:
  n: [3, 4, 6, 8, 10, 12, 16]
  alphabet_size: [2, 3, 4, 5]
  epsilon: [0.01, 0.05, 0.1, 0.2]

description: >-
  How the time to fit grows with the number of strings N, their length n and the alphabet's size s,
  one at a time, at a fixed target length. The times are those of our implementations.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [64]
  # The kernel affords the first size. Greedy needs the second to outgrow its fixed costs.
  train_size: [768, 16384]
  target_length: [5]
grids:
  strings: {train_size: [128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]}
  length: {n: [16, 32, 64, 128]}
  alphabet: {alphabet: [abcd, abcdefgh, abcdefghijklmnop, abcdefghijklmnopqrstuvwxyz]}
test_size: 256
positive_rate: [0.05, 0.95]
repeats: 10
learners:
  - greedy
  - {name: kernel, up_to: {train_size: 2048}}
figures:
  custom:
    time-by-alphabet: {x: alphabet, y: fit_seconds, at: {grid: alphabet}}
# Processor caches bend a measured line, so each exponent is allowed 0.2 over the stated one.
claims:
  - text: "Greedy's cost grows within O(snN): the exponent of N is at most 1 (+ 0.2)."
    <<: &growth {metric: fit_seconds, group: paper, source: 'Chen, section 5', see: tables/growth}
    learner: greedy
    growth_in: train_size
    at: {grid: strings}
    at_most: 1.2
  - text: "Greedy's cost grows within O(snN): the exponent of n is at most 1 (+ 0.2)."
    <<: *growth
    learner: greedy
    growth_in: n
    at: {grid: length, train_size: 16384}
    at_most: 1.2
  - text: "Greedy's cost grows within O(snN): the exponent of s is at most 1 (+ 0.2)."
    <<: *growth
    learner: greedy
    growth_in: alphabet
    at: {grid: alphabet, train_size: 16384}
    at_most: 1.2
  - text: "The kernel machine's cost grows within O(N³ + n²N²): the exponent of N is at most 3 (+ 0.2)."
    <<: *growth
    learner: kernel
    growth_in: train_size
    at: {grid: strings}
    at_most: 3.2
  - text: "The kernel machine's cost grows within O(N³ + n²N²): the exponent of n is at most 2 (+ 0.2)."
    <<: *growth
    learner: kernel
    growth_in: n
    at: {grid: length, train_size: 768}
    at_most: 2.2
  - text: "The kernel machine's cost grows within O(N³ + n²N²): the exponent of s is at most 0 (+ 0.2)."
    <<: *growth
    learner: kernel
    growth_in: alphabet
    at: {grid: alphabet, train_size: 768}
    at_most: 0.2

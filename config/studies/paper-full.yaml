description: >-
  The experiment of section 5 of Chen (2014) on one page: the error and the time of both learners as
  the strings grow, and as the sample grows. The paper varies only the length; the sizes are ours.
  The target pattern grows with the strings: it has n/8 symbols, so longer strings are a harder task.
  The kernel machine stops at 4,096 strings, as it compares every pair of them: its time and memory
  grow with the square of their number. The runs are those of the studies paper and sample-size.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grids:
  length: {n: [16, 24, 32, 40, 48, 56], train_size: [1024]}
  size:
    n: [24, 40, 56]
    train_size: [64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]
test_size: 1024
repeats: 10
learners:
  - greedy
  - {name: kernel, up_to: {train_size: 4096}}
  - majority
figures:
  custom:
    difference: {kind: difference, x: n, at: {grid: length}, learners: [greedy], baseline: kernel}

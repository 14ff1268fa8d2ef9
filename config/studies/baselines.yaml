description: >-
  The paper's two learners beside fairer baselines of ours, on targets with 10 to 90% positives.
seed: 2014
corpus: {kind: nsf, train_years: [1993], test_years: [1992], alphabet: abcdefgh}
grid:
  n: [16, 24, 32, 40, 48, 56]
  train_size: [1024]
test_size: 1024
positive_rate: [0.1, 0.9]
repeats: 50
learners: [greedy, greedy-cv, kernel, kernel-capped, kernel-universal, majority]
claims:
  - text: Greedy is more accurate than the kernel machine at n = {n}.
    metric: test_accuracy
    better: greedy
    than: kernel
    each: n
    group: paper
    source: Chen, section 5
  - text: "A cross-validated ratio is better than #(-)/#(+), pooled over n = 16 to 56."
    better: greedy-cv
    than: greedy
    group: paper
    source: Chen, section 5
    see: tables/error
  - text: Greedy is more accurate than the capped kernel at n = {n}.
    metric: test_accuracy
    better: greedy
    than: kernel-capped
    each: n
    group: corrected
    source: Chen, section 5, against a baseline of ours

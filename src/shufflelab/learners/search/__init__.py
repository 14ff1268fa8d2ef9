"""The search learner: beam search, annealing and branch and bound over patterns."""

"""The kernel machines that the paper compares its greedy learner with."""

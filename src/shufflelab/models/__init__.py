"""Learning a model from a user's file: the learner, its evaluation, and the saved model."""

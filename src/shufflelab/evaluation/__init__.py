"""Making, fitting and scoring a learner. Studies and `shufflelab learn` both do it here."""

"""The corpora that a study of learners can name."""

"""A study's tables and verdicts, as CSV, Markdown and LaTeX."""

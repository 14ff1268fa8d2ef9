"""Result tables, and the statistics and verdicts that follow from them."""

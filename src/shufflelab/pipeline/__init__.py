"""From study files to result tables. The Snakefile imports this package, so it stays light."""

"""Study files and the runs they plan. The Snakefile imports this, so it stays light."""

"""Driving Snakemake: the job behind each rule, its stamp, and starting and watching a run."""

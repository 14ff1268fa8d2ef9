# No result depends on these settings.
cores: all
scheduler: greedy
# Paths are named by digests of code and settings, so Snakemake need not track those.
rerun-triggers: mtime
rerun-incomplete: true

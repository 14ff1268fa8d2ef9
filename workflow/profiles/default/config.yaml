# No result depends on these settings.
cores: all
scheduler: greedy
rerun-incomplete: true

# Each batch of runs is a Slurm job. The short rules before and after stay on the submitting node.
# No result depends on these settings; docs/clusters.md says how to change them.
executor: slurm
jobs: 100
local-cores: 2

# A job gets the `threads` of config/config.yaml. The rule `runs` sets its own memory and time.
default-resources:
  mem_mb: 2000
  runtime: 20
# Runs are stored one by one, so a job that was cut short carries on where it stopped.
retries: 2
keep-going: true

# Seconds for a job's output to show on a network file system.
latency-wait: 60
# As a script, the command is not expanded by the shell that submits it.
slurm-pass-command-as-script: true

scheduler: greedy
rerun-incomplete: true

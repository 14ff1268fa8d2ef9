# Defaults for the workflow. Override them with `--config key=value`, or with the flags of
# `shufflelab run`. Paths are relative to the current folder.

# What the rule `all` builds: a study's name, a YAML file, a list of those, or `all`.
study: quickstart
# Changes to the study, such as [repeats=3].
set: []
# A URL, folder or zip file with the NSF archive. If empty, the public addresses are tried in order.
nsf_source: null
# A folder with copies of the data files that studies name by URL.
data_source: null
# Downloads, corpora and finished runs, shared by all studies.
cache: .shufflelab
# Results go to OUTPUT/STUDY.
output: results
# Threads for each batch of runs. With one, the learners' times are comparable.
threads: 1
# Replace files that shufflelab did not write, and another study's results.
overwrite: false
# Compute finished runs again: true, or a list of learners.
recompute: false
# What a learner's jobs ask of a cluster, such as {kernel: {mem_mb: 16000, runtime: 240}}.
resources: {}

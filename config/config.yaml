# Defaults for the workflow. Override them with `--config key=value`, or with the flags of
# `shufflelab run`. Paths are relative to the current folder.

# A shipped study, a YAML file, a list of those, or `all`.
study: quickstart
# A URL or a folder that holds Part1.zip (1990-94), Part2.zip (1995-99) and Part3.zip (2000-03).
nsf_source: https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld
# Downloads, corpora and finished runs, shared by all studies.
cache: .shufflelab
# Results go to OUTPUT/STUDY.
output: results
# Threads for each batch of runs. With one, the learners' times are comparable.
threads: 1
# Replace the results of another study file of the same name.
overwrite: false

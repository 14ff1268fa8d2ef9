"""What the columns of a sensitivity study mean. Its runs are those of a study of learners."""

from dataclasses import replace

from shufflelab.experiments.learners import columns as learners

KIND = replace(learners.KIND, has_grids=False, table_axes=("train_size",))

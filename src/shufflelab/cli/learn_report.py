"""What `shufflelab learn` does and prints, once its inputs are read."""

import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from shufflelab.analysis.predictions import Predictions
from shufflelab.cli.learn_tables import class_lines, model_lines, score_lines
from shufflelab.cli.marked_strings import example_lines, printable
from shufflelab.common.errors import InputError
from shufflelab.common.messages import warn
from shufflelab.data.grouping import hashable
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.hypotheses import IdealUnion
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.models.chosen_learner import ChosenLearner
from shufflelab.models.evaluation import Evaluation, examples
from shufflelab.models.model import Model
from shufflelab.models.model_file import save_model

_NGRAMS = "n-gram baseline"
# Symbols times classes. Past this, the baseline would take longer than most would wait for it.
_MAX_BASELINE_WORK = 10_000_000


def learn_and_report(learner: ChosenLearner, trial: Evaluation, output: Path | None) -> None:
    """Fit on all the training strings, print and save the model, and then score the learner."""
    train = trial.train
    print(_description(train), flush=True)
    for message in [*train.warnings, *(trial.test.warnings if trial.test else ())]:
        warn(message)
    try:
        fitted = learner.fit(examples(train))
    except InputError as error:
        raise InputError(f"{_names(train)}: {error}") from None
    model = Model.learned(fitted, train) if learner.learns_patterns else None
    if model:
        print("", *model_lines(model.hypothesis), *_about(model, train), sep="\n", flush=True)
        if output:
            # Saved at once, so that interrupting a long cross-validation loses nothing.
            save_model(output, model, _origin(learner, train))
    _print_scores(learner, trial.predictions(learner, fitted), model, trial)
    if model:
        print("\nExamples, with the match in brackets:")
        print(*example_lines(model, trial.scored), sep="\n")
    if output:
        print(f"\nThe model is in {output}")


def _about(model: Model, train: LabelledStrings) -> Iterator[str]:
    if model.classes != train.classes:
        yield f"  The strings that hold it are labelled {printable(model.classes.names[1])}."
    if model.hypothesis in (ShuffleIdeal(), IdealUnion()):
        other = "swap the files" if _is_pair(train) else "name that class with --positive"
        matched = "every" if "" in model.hypothesis else "no"
        yield f"  It matches {matched} string. If the other class may hold a pattern, {other}."


def _print_scores(
    learner: ChosenLearner, own: Predictions, model: Model | None, trial: Evaluation
) -> None:
    train, rivals = trial.train, {}
    if learner.name == "rules" and model and isinstance(model.hypothesis, ShuffleIdeal):
        # One plain pattern is all that `search` can learn, so it is the natural comparison.
        rivals["search"] = "search"
    is_large = sum(map(len, train.strings)) * len(train.classes.names) > _MAX_BASELINE_WORK
    if learner.name != "ngram-logistic" and not is_large:
        rivals[_NGRAMS] = "ngram-logistic"
    rivals["majority baseline"] = "majority"
    predictions = {learner.name: own}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        predictions |= {row: trial.predictions(learner.rival(name)) for row, name in rivals.items()}

    print(f"\n{_title(trial)}:", *score_lines(predictions, train.classes), sep="\n")
    if copies := _copies(trial, own):
        print(f"  {copies}")
    if is_large and learner.name != "ngram-logistic":
        print("  The n-gram baseline is left out at this size; --learner ngram-logistic runs it.")
    if learner.name != "scorecard" and trial.is_clearly_better(predictions.get(_NGRAMS, own), own):
        print("  The n-gram baseline is clearly better. Try --learner scorecard.")
    if train.classes.positive is None:
        print(f"\n{learner.name}, by class:", *class_lines(own, train.classes), sep="\n")


def _title(trial: Evaluation) -> str:
    layout, count = trial.train.layout, len(trial.folds)
    if trial.test:
        return f"Tested on {_description(trial.test).removesuffix('.')}"
    if not count:
        return "On the training strings themselves, which flatters the learner"
    title = f"Cross-validated in {count} folds"
    if layout.time_column:
        later = f"the last {len(trial.folds[0].test):,} strings"
        later = later if count == 1 else f"each of {count} periods"
        title = f"Tested on {later} by {layout.time_column}, after training on the earlier ones"
    return f"{title}, with each {layout.group_column} on one side" if layout.group_column else title


def _is_pair(sample: LabelledStrings) -> bool:
    return len(sample.files) > 1 and not sample.folder


def _names(sample: LabelledStrings) -> str:
    return printable(sample.name)


def _description(sample: LabelledStrings) -> str:
    lengths = list(map(len, sample.strings))
    span = " to ".join(f"{length:,}" for length in sorted({min(lengths), max(lengths)}))
    classes = f"in {len(set(sample.codes)):,} classes"
    if (positive := sample.classes.positive) is not None:
        label = f" ({printable(positive)})" if not _is_pair(sample) else ""
        classes = f"{sum(sample.codes):,} of them positive{label}"
    return (
        f"{_names(sample)}: {len(lengths):,} strings of length {span} over "
        f"{len(set().union(*sample.strings)):,} symbols, {classes}."
    )


def _copies(trial: Evaluation, own: Predictions) -> str:
    """Strings seen in training make a score look better than it is on new ones."""
    if own.seen is not None:
        what = (
            "Test strings whose text or group is" if trial.train.groups else "Test strings that are"
        )
        return f"{what} in the training set too: {own.seen.sum():,}." if own.seen.any() else ""
    strings = list(map(hashable, trial.train.strings))
    if not (count := len(strings) - len(set(strings))):
        return ""
    said = f"Strings that repeat an earlier one: {count:,}."
    groups = trial.grouping.members(len(strings))
    is_kept_together = len(set(zip(strings, groups, strict=True))) == len(set(strings))
    return (
        f"{said} Copies stay on one side of each split."
        if is_kept_together and trial.folds
        else said
    )


def _origin(learner: ChosenLearner, train: LabelledStrings) -> dict[str, Any]:
    origin = {
        "shufflelab": version("shufflelab"),
        "learner": learner.name,
        "params": learner.params,
        "seed": learner.seed,
        "files": [file.path.name for file in train.files],
        "strings": len(train.strings),
    }
    return origin if train.classes.positive is None else origin | {"positives": sum(train.codes)}

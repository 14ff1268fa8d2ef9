"""What `shufflelab learn` does and prints, once its inputs are read."""

import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from shufflelab.cli.chosen_learner import ChosenLearner
from shufflelab.cli.evaluation import Codes, Evaluation, examples, is_clearly_better
from shufflelab.cli.learn_tables import class_lines, model_lines, score_lines
from shufflelab.cli.marked_strings import example_lines, printable
from shufflelab.cli.messages import warn
from shufflelab.cli.predictors import Model
from shufflelab.cli.saved_model import save_model
from shufflelab.common.errors import InputError
from shufflelab.data.labelled_corpus import hashable
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.hypotheses import Hypothesis, IdealUnion
from shufflelab.language.ideal import ShuffleIdeal
from shufflelab.language.models import PatternModel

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
        fit = learner.fit(examples(train), None if trial.folds else examples(trial.scored))
    except InputError as error:
        raise InputError(f"{_names(train)}: {error}") from None
    hypothesis = _named(fit.model, train) if learner.learns_patterns else None
    if hypothesis is not None:
        print("", *model_lines(hypothesis), sep="\n", flush=True)
        if hypothesis in (ShuffleIdeal(), IdealUnion()):
            print(f"  It matches {'every' if '' in hypothesis else 'no'} string.", _advice(train))
        if output:
            # Saved at once, so that interrupting a long cross-validation loses nothing.
            save_model(output, Model.learned(hypothesis, train), _origin(learner, train))
    predicted = trial.predictions(learner) if trial.folds else fit.tests["scored"].predicted
    _print_scores(learner, predicted, hypothesis, trial)
    if hypothesis is not None:
        print("\nExamples, with the match in brackets:")
        print(*example_lines(hypothesis, trial.scored), sep="\n")
    if output:
        print(f"\nThe model is in {output}")


def _named(model: Any, train: LabelledStrings) -> Hypothesis:
    """The fitted model's hypothesis, with the user's labels in place of their numbers."""
    # A bare pattern says nothing of its class, unless one class is the positive one.
    hypothesis = model.hypothesis_ if train.classes.positive is not None else model.model_
    if isinstance(hypothesis, PatternModel):
        return hypothesis.renamed(train.classes.names)
    return hypothesis


def _print_scores(
    learner: ChosenLearner, predicted: Codes, hypothesis: Hypothesis | None, trial: Evaluation
) -> None:
    train, truth = trial.train, np.array(trial.scored.codes)
    rivals = {}
    if learner.name == "rules" and isinstance(hypothesis, ShuffleIdeal):
        # One plain pattern is all that `search` can learn, so it is the natural comparison.
        rivals["search"] = "search"
    is_large = sum(map(len, train.strings)) * len(train.classes.names) > _MAX_BASELINE_WORK
    if learner.name != "ngram-logistic" and not is_large:
        rivals[_NGRAMS] = "ngram-logistic"
    rivals["majority baseline"] = "majority"
    predictions = {learner.name: predicted}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for row, name in rivals.items():
            predictions[row] = trial.predictions(ChosenLearner(name, [], learner.seed))
    print(f"\n{_title(trial)}:", *score_lines(truth, predictions, train.classes), sep="\n")
    if repeats := _repeats(trial):
        print(f"  {repeats}")
    if is_large and learner.name != "ngram-logistic":
        print("  The n-gram baseline is left out at this size; --learner ngram-logistic runs it.")
    if (
        trial.is_held_out
        and learner.name != "scorecard"
        and is_clearly_better(truth, predictions.get(_NGRAMS, predicted), predicted)
    ):
        print("  The n-gram baseline is clearly better. Try --learner scorecard.")
    if train.classes.positive is None:
        print(
            f"\n{learner.name}, by class:", *class_lines(truth, predicted, train.classes), sep="\n"
        )


def _title(trial: Evaluation) -> str:
    if trial.test:
        return f"Tested on {_description(trial.test).removesuffix('.')}"
    if trial.folds:
        return f"Cross-validated in {len(trial.folds)} folds"
    return "On the training strings themselves, which flatters the learner"


def _names(sample: LabelledStrings) -> str:
    return printable(" and ".join(str(file.path) for file in sample.files))


def _description(sample: LabelledStrings) -> str:
    lengths = list(map(len, sample.strings))
    span = " to ".join(f"{length:,}" for length in sorted({min(lengths), max(lengths)}))
    classes = f"in {len(set(sample.codes)):,} classes"
    if (positive := sample.classes.positive) is not None:
        label = f" ({printable(positive)})" * (len(sample.files) == 1)
        classes = f"{sum(sample.codes):,} of them positive{label}"
    return (
        f"{_names(sample)}: {len(lengths):,} strings of length {span} over "
        f"{len(set().union(*sample.strings)):,} symbols, {classes}."
    )


def _advice(sample: LabelledStrings) -> str:
    other = "swap the files" if len(sample.files) > 1 else "name that class with --positive"
    return f"If the other class may hold a pattern, {other}."


def _repeats(trial: Evaluation) -> str:
    """Strings seen in training make a score look better than it is on new ones."""
    seen = set(map(hashable, trial.train.strings))
    if trial.test:
        count = sum(hashable(string) in seen for string in trial.test.strings)
        return f"Test strings that are in the training set too: {count:,}." * (count > 0)
    count = len(trial.train.strings) - len(seen)
    return f"Strings that repeat an earlier one: {count:,}." * (count > 0)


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

"""What `shufflelab learn` does and prints, once its inputs are read."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from shufflelab.cli.learn_tables import class_lines, model_lines, score_lines
from shufflelab.cli.marked_strings import example_lines
from shufflelab.common.errors import InputError
from shufflelab.common.messages import warn
from shufflelab.common.words import printable
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import Hypothesis, IdealUnion
from shufflelab.language.models import PatternModel
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.models.chosen_learner import ChosenLearner
from shufflelab.models.evaluation import Evaluation, examples
from shufflelab.models.model import Model
from shufflelab.models.model_file import model_checksums, write_model
from shufflelab.models.replacing import ReadChecksums, keep_unless_untouched, report_checksums
from shufflelab.models.scores import Scores, description, title


def learn_and_report(
    learner: ChosenLearner,
    trial: Evaluation,
    output: Path | None,
    report: Path | None,
    overwrite: bool,
) -> None:
    """Fit on all the training strings, print and save the model, and then score the learner."""
    train = trial.train
    print(printable(description(train)), flush=True)
    for message in trial.warnings:
        warn(message)
    try:
        fitted = learner.fit(examples(train))
    except InputError as error:
        raise InputError(f"{printable(train.name)}: {error}") from None
    model = Model.learned(fitted, train) if _has_model(fitted, train) else None
    if output and not model:
        raise nothing_to_save(learner)
    if model:
        print("", *model_lines(model.hypothesis), *_about(model, train), sep="\n", flush=True)
        if output:
            # Saved at once, so that interrupting a long cross-validation loses nothing.
            _keep_edits(output, overwrite, model_checksums)
            write_model(output, model, _origin(learner, train))
    scores = Scores.measure(trial, learner, fitted, model)
    _print_scores(scores)
    if model:
        print("\nExamples, with the match in brackets:")
        print(*example_lines(model, trial.scored), sep="\n")
    if output:
        print(f"\nThe model is in {output}")
    if report:
        from shufflelab.models.report import write_report

        _keep_edits(report, overwrite, report_checksums)
        write_report(report, scores, model, _origin(learner, train))
        print(f"The report is in {report}" if output else f"\nThe report is in {report}")


def nothing_to_save(learner: ChosenLearner) -> InputError:
    return InputError(
        f"--output: {learner.name} learns no pattern, so there is no model to save. "
        "Remove --output, or use a pattern learner such as rules."
    )


def _has_model(fitted: object, train: LabelledStrings) -> bool:
    hypothesis = getattr(fitted, "hypothesis_", None)
    if len(train.classes.names) > 2:
        return isinstance(hypothesis, PatternModel)
    return isinstance(hypothesis, Hypothesis)


def _keep_edits(path: Path, overwrite: bool, read_checksums: ReadChecksums) -> None:
    """An edited file was refused at the start, but the user may have edited it during the fit."""
    if not overwrite and (note := keep_unless_untouched(path, read_checksums)):
        warn(note)


def _about(model: Model, train: LabelledStrings) -> Iterator[str]:
    if model.classes != train.classes:
        which = "it accepts" if isinstance(model.hypothesis, Automaton) else "hold it"
        yield f"  The strings that {which} are labelled {printable(model.classes.names[1])}."
    if model.hypothesis in (ShuffleIdeal(), IdealUnion()):
        other = "swap the files" if train.is_pair else "name that class with --positive"
        matched = "every" if "" in model.hypothesis else "no"
        yield f"  It matches {matched} string. If the other class may hold a pattern, {other}."


def _print_scores(scores: Scores) -> None:
    classes = scores.trial.train.classes
    print(f"\n{printable(title(scores.trial))}:")
    print(*score_lines(scores.predictions, classes), sep="\n")
    for note in scores.notes():
        print(f"  {note}")
    if classes.positive is None:
        print(f"\n{scores.learner}, by class:", *class_lines(scores.own, classes), sep="\n")


def _origin(learner: ChosenLearner, train: LabelledStrings) -> dict[str, Any]:
    origin = {
        "shufflelab": version("shufflelab"),
        "learner": learner.name,
        "params": _without_folders(learner.params),
        "seed": learner.seed,
        "files": [file.path.name for file in train.files],
        "strings": len(train.strings),
    }
    return origin if train.classes.positive is None else origin | {"positives": sum(train.codes)}


def _without_folders(value: Any) -> Any:
    """A parameter may be an absolute path, which would tell others of the author's machine."""
    if isinstance(value, dict):
        return {key: _without_folders(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    if isinstance(value, str) and Path(value).is_absolute() and Path(value).name:
        return f"…/{Path(value).name}"
    return value

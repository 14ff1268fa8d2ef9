"""What a newcomer is told at the top of a report on a study of learners."""

from typing import Any

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import describe_data, sweeps
from shufflelab.common.words import counted, in_a_row, printable, sentences
from shufflelab.experiments.learners.columns import KIND
from shufflelab.reporting.contents import Introduction

_CORPORA_NAMED = 3
_SYMBOLS_SHOWN = 40
_LEARNERS = {
    "greedy": "The paper's learner. It builds a pattern one symbol at a time, by a reward.",
    "greedy-prefix": "Greedy, cut back to the prefix of its pattern that is best in training.",
    "greedy-cv": "Greedy, with the weight of positives in its reward chosen by cross-validation.",
    "kernel": "The paper's baseline: a support vector machine that counts shared subsequences.",
    "kernel-capped": "Our stronger kernel machine, which counts only short subsequences.",
    "kernel-universal": "A kernel machine that counts the distinct subsequences that are shared.",
    "search": "Our learner. It searches for the pattern that best fits the training strings.",
    "rules": "Our learner of an ordered list of rules about patterns that a string has or lacks.",
    "scorecard": "Our learner of weighted patterns, whose sum gives each class's probability.",
    "ngram-logistic": "A baseline: logistic regression on counts of 1 to 3 adjacent symbols.",
    "ngram-forest": "A baseline: a random forest on counts of 1 to 3 adjacent symbols.",
    "ngram-lasso": "A small baseline: logistic regression on a few n-grams, which a lasso chooses.",
    "ngram-tuned": "A strong baseline: a linear SVM on TF-IDF n-grams, tuned by cross-validation.",
    "rpni": "A peer: AALpy's state merging, which learns an automaton that keeps every label.",
    "uniform": "The statistical-query algorithm for uniformly random strings.",
    "iid": "The paper's algorithm for strings of independent, identically distributed symbols.",
    "product": "The algorithm for independent symbols whose chances vary with the position.",
    "markov": "The paper's algorithm for strings from a Markov chain.",
    "majority": "Always answers with the commonest training label.",
}
_PLANTED = {
    "pattern": "A sequence of symbols. A string contains it if they occur in order, gaps allowed.",
    "target": "The hidden pattern. A string is positive if it contains the target.",
    "n": "The length of each string.",
}
_ANY_TARGET = (
    "What labels the strings. A string is positive if it contains the pattern, if the expression "
    "between slashes matches all of it, or if the automaton accepts it."
)
_GENERAL = {
    "repeat": "A new draw or split of the data. All learners in a repeat see the same strings.",
    "test error": "The share of test strings that a learner labels wrongly.",
    "paired difference": "A learner's value minus the baseline's in the same repeat.",
}
_BY_COLUMN = {
    "noise": "The chance that a training label is flipped. Test labels stay clean.",
    "exact_error": "The chance of a wrong label under the source of strings, computed exactly.",
    "unseen_error": "The error on the test strings that are not in the training set too.",
    "model_size": "The number of patterns or n-grams in a fitted model.",
    "recovered": "Whether the learned pattern accepts exactly the strings that the target does.",
}


def introduction(results: Results) -> Introduction:
    """What the study compares, and the terms of its figures and tables."""
    runs = results.runs
    learners = in_a_row(list(runs["learner"].unique()))
    data = describe_data(results, runs)
    if "corpus" in runs and runs["corpus"].nunique() > _CORPORA_NAMED:
        data = f"{runs['corpus'].nunique()} data sets, which the figures' captions name"
    axes = dict.fromkeys(KIND.words(axis) for sweep in sweeps(results) for axis in sweep.axes)
    labels, terms = "The strings come with their labels.", {}
    regular = results.record.notes.other("targets") or []
    if "target_length" in runs and regular:
        labels = "A hidden pattern or automaton, the target, labels the strings."
        terms = _PLANTED | {"target": _ANY_TARGET}
    elif "target_length" in runs:
        labels, terms = "A hidden pattern, the target, labels the strings.", _PLANTED
    elif "target_kind" in runs:
        labels, terms = "A hidden automaton, the target, labels the strings.", {"n": _PLANTED["n"]}
    repeats, on_files = results.study.repeats, results.study.fixed_test_repeats
    fewer = f", or {on_files} where the test set is fixed" if on_files else ""
    text = (
        f"This study trains {learners} on labelled strings, and tests on others. Data: {data}. "
        f"{labels}{f' It varies: {in_a_row(list(axes))}.' if axes else ''} "
        f"Each point has {counted(repeats, 'repeat')}{fewer}."
    )
    glossary = terms | _GENERAL
    for column, definition in _BY_COLUMN.items():
        if column in runs and runs[column].fillna(0).any():
            glossary[KIND.words(column)] = definition
    for entry in results.study.learners:
        if definition := _LEARNERS.get(entry.name, ""):
            given = [f"{name} = {value}" for name, value in entry.params.items()]
            given += [f"{name} tuned by cross-validation" for name in entry.tune]
            settings = f" Here with {in_a_row(given)}." if given else ""
            glossary[entry.label] = definition + settings
    return Introduction(sentences(text, *map(_how_read, regular)), glossary)


def _how_read(target: dict[str, Any]) -> str:
    """An expression's or automaton's symbols and shortest strings, which show a misreading."""
    alphabet = target["alphabet"]
    separator = "" if all(len(symbol) == 1 for symbol in alphabet) else " "

    def quoted(strings: list[list[str]]) -> str:
        return in_a_row(_quoted(string, separator) for string in strings) or "none"

    symbols = [_quoted([symbol], "") for symbol in alphabet[:_SYMBOLS_SHOWN]]
    if len(alphabet) > _SYMBOLS_SHOWN:
        symbols.append(f"{len(alphabet) - _SYMBOLS_SHOWN:,} more")
    return (
        f"The target {target['name']} has the alphabet {in_a_row(symbols)}. "
        f"The shortest strings that it accepts are {quoted(target['accepted'])}; "
        f"the shortest that it rejects are {quoted(target['rejected'])}."
    )


def _quoted(string: list[str], separator: str) -> str:
    if not string:
        return "the empty string"
    text = printable(separator.join(string[:_SYMBOLS_SHOWN]))
    return f"“{text}”" if len(string) <= _SYMBOLS_SHOWN else f"“{text}…” ({len(string):,} symbols)"

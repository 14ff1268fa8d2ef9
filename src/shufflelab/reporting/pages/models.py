"""The runs' models, as a study's page holds them: each whole, and as many as fit."""

import gzip
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from shufflelab.analysis.columns import Kind
from shufflelab.analysis.provenance import StoredLearner
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import axis_text
from shufflelab.reporting.pages.downloads import data_address

# About half a megabyte, once compressed. A rule or a pattern is one line.
_MOST_LINES = 20_000
_CHARACTERS_PER_LINE = 60
# These follow from the repeat's draw, and do not say which run it is.
_DRAWN = ("target", "target_length")

Run = dict[Any, Any]


@dataclass(frozen=True)
class PageModels:
    first: str
    """The markup of the first model of the menu, which a reader without scripts sees too."""
    menu: dict[str, str]
    """The runs of the first repeat, in words, by their ids."""
    address: str
    """Of a compressed JSON object: `models`, and for each run its words and its model's place."""
    left_out: int


def page_models(results: Results, render: Callable[..., str]) -> PageModels | None:
    """The models of the first repeats, so that those which fit cover the whole grid.

    `render` takes a `view` of a model or, where there can be none, its `text`.
    """
    if "hypothesis" not in results.ok or results.ok["hypothesis"].isna().all():
        return None
    runs = results.ok.dropna(subset="hypothesis").sort_values("repeat", kind="stable")
    axes = [name for name in results.record.axis_columns if name in runs]
    axes = [name for name in axes if name not in _DRAWN and runs[name].nunique() > 1]
    places: dict[str, int] = {}
    by_text: dict[tuple[str, ...], str] = {}
    listed, menu, lines = {}, {}, 0
    for run in runs.to_dict("records"):
        classes = _classes(results, run)
        text = (run["hypothesis"], *classes)
        markup = by_text.get(text)
        if markup is None and lines < _MOST_LINES:
            markup, size, is_all_in_text = _rendered(results, run, classes, render)
            if is_all_in_text:
                by_text[text] = markup
            if markup not in places:
                places[markup], lines = len(places), lines + size
        if markup is not None:
            words = ", ".join(_settings(run, axes, results.kind))
            listed[run["run_id"]] = [words, places[markup]]
            if run["repeat"] == runs["repeat"].iloc[0]:
                menu[run["run_id"]] = words
    models = list(places)
    content = json.dumps({"models": models, "runs": listed}, ensure_ascii=False).encode()
    address = data_address("models.json.gz", gzip.compress(content, mtime=0))
    return PageModels(models[0], menu, address, len(runs) - len(listed))


def _rendered(
    results: Results, run: Run, classes: list[str], render: Callable[..., str]
) -> tuple[str, int, bool]:
    """The markup, its number of lines, and whether every run with this text has this model."""
    # They load the compiler, which a page without models need not wait for.
    from shufflelab.language.automaton import Automaton
    from shufflelab.language.models import PatternModel
    from shufflelab.reporting.pages.model_view import model_view

    if (hypothesis := results.model_of(run["run_id"])) is None:
        text = run["hypothesis"]
        return render(view=None, text=text), 1 + len(text) // _CHARACTERS_PER_LINE, True
    if isinstance(hypothesis, PatternModel) and not isinstance(run.get("classes"), str):
        # Strings that a target labelled have the classes 0 and 1, which have no other names.
        words = {"0": "negative", "1": "positive"}
        hypothesis = hypothesis.renamed([words.get(name, name) for name in hypothesis.classes])
    view = model_view(hypothesis, classes)
    # The text has no counts of training strings, and only the first states of an automaton.
    is_all_in_text = not isinstance(hypothesis, PatternModel | Automaton)
    return render(view=view), 1 + len(view.lines) + len(view.states), is_all_in_text


def _classes(results: Results, run: Run) -> list[str]:
    """The class of the strings that lack a pattern model's patterns, and then that of the rest."""
    named = run.get("classes")
    names = json.loads(named) if isinstance(named, str) else ["negative", "positive"]
    own, _ = results.origins.get(run["run_id"], (results, ""))
    entry = own.learner_entries.get(run["learner"]) or StoredLearner(name=run["learner"])
    if "positive_label" in entry.tune:
        return ["the other class", "the class that tuning chose as positive_label"]
    told = [run.get("pattern_label"), run.get("param_positive_label")]
    is_reversed = 0 in [*told, entry.params.get("positive_label")]
    return names[::-1] if is_reversed else names


def _settings(run: Run, axes: list[str], kind: Kind) -> Iterator[str]:
    for name in dict.fromkeys([*axes, "learner"]):
        if isinstance(value := run[name], str):
            yield value
        elif pd.notna(value):
            yield f"{kind.words(name)} = {axis_text(value)}"
    yield f"repeat {run['repeat']}"

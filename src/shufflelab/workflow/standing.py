"""How a study's result folder stands to its study file: what is due, and why."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from shufflelab.analysis.provenance import Notes, Provenance, StoredStudy
from shufflelab.common.states import is_in_state
from shufflelab.common.words import counted, in_a_row
from shufflelab.pipeline.corpora import about_corpus
from shufflelab.pipeline.kept_runs import KeptCorpus, KeptRuns
from shufflelab.pipeline.requests import Batch, PlannedRun
from shufflelab.pipeline.store import RunStore
from shufflelab.pipeline.study import PRESENTATION_KEYS
from shufflelab.pipeline.versions import library_versions
from shufflelab.workflow.graph import Workflow, provenance_in

_NAMED_CHANGES = 3


class Standing:
    """It reads the result folder and the cache, and needs no download and no corpus."""

    def __init__(self, workflow: Workflow, study: str) -> None:
        self._workflow, self._study, self._plan = workflow, study, workflow.plan(study)
        self.folder = workflow.settings.output / study
        self.record = provenance_in(self.folder)
        self._in_results = KeptRuns(self.folder)
        self._kept = self._in_results.kept
        self.has_conditions = bool(self._kept.runs)
        self._digests = {
            name: found for name in self._plan.corpora if (found := self._digest(name))
        }
        self.total = sum(len(batch.runs) for batch in self._plan.batches.values())
        # The runs that the folder lacks, by the reason; and those of them that the cache lacks too.
        self.not_in_results, self.remaining = Counter[str](), Counter[str]()
        for (learner, _), batch in self._plan.batches.items():
            self._count(batch, workflow.is_recomputed(learner))

    def _count(self, batch: Batch, is_recomputed: bool) -> None:
        store = RunStore(batch, self._digests)
        for run in batch.runs:
            if is_recomputed or not store.id_in_results(run):
                reason = "--recompute asks for it" if is_recomputed else self._reason(batch, run)
                self.not_in_results[reason] += 1
                if is_recomputed or not store.cached(run):
                    self.remaining[reason] += 1

    def _digest(self, corpus: str) -> str | None:
        """Of the corpus as it would be built now, if the cache or the result folder can tell."""
        if self._workflow.corpus(corpus).is_current:
            return about_corpus(self._workflow.corpus_file(corpus))["digest"]
        recipe = self._workflow.recipe_digest(corpus)
        alike = (kept for kept in self._kept.corpora.values() if kept.recipe == recipe)
        return next((kept.digest for kept in alike if not self._changed_files(corpus, kept)), None)

    def _changed_files(self, corpus: str, kept: KeptCorpus) -> list[str]:
        """A download's digest is part of the recipe, so only the user's own files are looked at."""
        pairs = zip(self._plan.corpora[corpus].files, kept.files, strict=False)
        own = ((file, known) for file, (_, known) in pairs if isinstance(file, Path))
        return [f"{file.name} changed" for file, known in own if not is_in_state(file, known)]

    def _reason(self, batch: Batch, run: PlannedRun) -> str:
        if self.record and not self.has_conditions:
            return "the folder does not record what its runs were made from"
        if (kept := self._kept.runs.get(run.run_id)) is None:
            return "new in the study"
        if not kept.key:
            is_error = kept.row["status"] == "error"
            return "ended in an error" if is_error else "the code was edited during the run"
        then = self._kept.conditions[kept.conditions]
        if self._library_changes:
            return _in_brief(self._library_changes)
        changes = self._in_results.changes(kept)
        corpus = self._kept.corpora.get(then.corpus or "")
        if run.corpus and corpus and corpus.digest != self._digests.get(run.corpus):
            files = self._changed_files(run.corpus, corpus)
            changes += files or ["the corpus, or the code that reads it, changed"]
        if changes:
            return _in_brief(changes)
        if then.code != batch.code[run.code].digest:
            return "the code of shufflelab or of the learner changed"
        if kept.row["status"] == "timeout" and batch.timeout != self._kept.timeout:
            return "stopped by a timeout that has been raised"
        return "the metrics, `reads` or the place of the learner's module changed"

    @cached_property
    def _library_changes(self) -> list[str]:
        then, now = self._kept.libraries, library_versions()
        return [f"{n} was {then[n]}, and is {now.get(n)}" for n in then if then[n] != now.get(n)]

    def changes_to_runs(self) -> list[str]:
        """Why `runs.csv` is not the one that the study file asks for. Empty if it is."""
        if self.record is None:
            return [f"{self.folder} holds no results"]
        return reason_lines(self.not_in_results) or list(self._changes_to_the_table(self.record))

    def _changes_to_the_table(self, record: Provenance) -> Iterator[str]:
        planned = {run.run_id for batch in self._plan.batches.values() for run in batch.runs}
        if spare := len(self._kept.runs.keys() - planned):
            yield f"{counted(spare, 'run')}: no longer in the study"
        if keys := changed_keys_of_runs(record.study.as_json(), self._plan.resolved):
            yield f"the study changed in {in_a_row(keys)}"
        of_metrics = list(self._kept.of_metrics.changes())
        yield from of_metrics
        if not of_metrics and self._kept.collecting != self._workflow.collecting(self._study):
            yield "the code that scores the runs changed"
        yield from (
            f"{self.folder / name} is missing or edited" for name in self._in_results.altered
        )

    def changes_to_the_rest(self) -> list[str]:
        """Why the figures, tables or report are out of date, given that the runs are not."""
        assert self.record is not None
        if keys := changed_study_keys(self.record.study.as_json(), self._plan.resolved):
            return [f"the study changed in {in_a_row(keys)}"]
        if have_notes_changed(self.record.notes.as_json(), self._plan.report_facts):
            return ["a style file or the overlay changed"]
        jobs = self._workflow.presenting(self._study)
        return [f"{job.rule}: {change}" for job in jobs if (change := job.first_change())]


def reason_lines(reasons: Counter[str]) -> list[str]:
    return [f"{counted(count, 'run')}: {reason}" for reason, count in reasons.most_common()]


def changed_study_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Both are first spelt as a provenance stores them, which has an order of keys of its own."""
    return _changed_keys(*(StoredStudy.model_validate(each).as_json() for each in (old, new)))


def presentation_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """The keys that can go from the old study to the new with no change to `runs.csv`."""
    then, now = ([metric["name"] for metric in each.get("metrics", ())] for each in (old, new))
    # The same metrics may have other directions.
    return [*PRESENTATION_KEYS, "metrics"] if then == now else [*PRESENTATION_KEYS]


def changed_keys_of_runs(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    only_shown = presentation_keys(old, new)
    return [key for key in changed_study_keys(old, new) if key not in only_shown]


def have_notes_changed(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return bool(_changed_keys(*(Notes.model_validate(each).as_json() for each in (old, new))))


def _changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """They are compared as text, since the order of tables and figures counts too."""
    return [key for key in new | old if json.dumps(old.get(key)) != json.dumps(new.get(key))]


def _in_brief(changes: list[str]) -> str:
    more = len(changes) - _NAMED_CHANGES
    return "; ".join(changes[:_NAMED_CHANGES]) + (f"; and {more:,} more" if more > 0 else "")

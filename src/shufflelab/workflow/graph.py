"""The job behind each rule's wildcards: what it reads, what it is told, and if it is current."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from shufflelab.analysis.provenance import SHIPPED, Provenance
from shufflelab.common.bundle import PACKAGE, shipped_studies
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.files import read_json
from shufflelab.common.fingerprint import code_digest, file_digest
from shufflelab.common.receipts import OutputFolder
from shufflelab.data.nsf_parts import part_of
from shufflelab.experiments.learners.settings import LearnerSettings
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.plan import (
    StudyPlan,
    copy_in,
    copy_name,
    corpus_request,
    corpus_sources,
    safe_name,
)
from shufflelab.pipeline.requests import (
    CheckRequest,
    CollectRequest,
    FetchRequest,
    ReportRequest,
)
from shufflelab.pipeline.runs import Download, Recipe
from shufflelab.pipeline.study_files import load_study
from shufflelab.pipeline.versions import library_versions, package_versions
from shufflelab.workflow.settings import Settings
from shufflelab.workflow.stamps import Job

# The modules whose source shapes each rule's output, besides those that a study names.
_CODE = {
    "abstracts": "shufflelab.data.nsf",
    "corpus": "shufflelab.pipeline.corpora",
    "strings": "shufflelab.experiments.learners.export",
    "runs": "shufflelab.pipeline.computing",
    "collect": "shufflelab.pipeline.collect",
    "figures": "shufflelab.reporting.figures.files",
    "tables": "shufflelab.reporting.tables.files",
    "report": "shufflelab.reporting.pages.study",
    "index": "shufflelab.experiments.claims",
}
_OPENING = "shufflelab.pipeline.opening"
_FOR_READERS = ("description", "claims", "figures", "tables")
_IN_EVERY_RESULT = ("runs.csv", "provenance.json", "summary.csv", "report.html")
_INDEXES = ("figures/index.json", "tables/index.json")


class Workflow:
    """A method that returns a `Job` is named after its rule, and takes the rule's wildcards."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.studies = settings, settings.known_studies()
        self._cache, self._output = settings.cache, settings.output
        self._recipes: dict[str, Recipe] = {}
        self.plan = cache(self._plan)

    def _plan(self, name: str) -> StudyPlan:
        path = self.studies[name]
        study = load_study(path, self.settings.overrides)
        try:
            plan = StudyPlan(study, path.parent, self._cache)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        self._recipes |= plan.corpora
        return plan

    def _known_recipes(self) -> Iterator[tuple[str, Recipe]]:
        """Those of the studies planned so far, then, if a file is asked for by name, the rest."""
        yield from list(self._recipes.items())
        for name in self.studies:
            yield from self.plan(name).corpora.items()

    def download(self, part: str) -> Job:
        folder, source = self._cache / "nsf", self.settings.nsf_source
        local = Path(source) if source and "://" not in source else None
        zips = sorted(local.glob("*.zip")) if local and local.is_dir() else [local] if local else []
        state = [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in zips if p.exists()]
        # With no source named, a copy from anywhere will do.
        earlier = "" if source else OutputFolder(folder).receipt(part).digest
        return Job("download", folder, part, {}, FetchRequest(source=source), state, earlier)

    def download_data(self, file: str) -> Job:
        files = (f for _, recipe in self._known_recipes() for f in recipe.files)
        found = next((f for f in files if isinstance(f, Download) and copy_name(f) == file), None)
        if found is None:
            raise InputError(f"No study reads a file {file!r}.")
        mirror, path = self.settings.data_source, self._cache / "data" / file
        source = str(copy_in(mirror, found)) if mirror else found.url
        request = FetchRequest(source=source, sha256=found.sha256, members=found.members)
        return Job("download_data", path.parent, path.name, {}, request, None, found.sha256)

    def abstracts(self, year: str) -> Job:
        archive = self._cache / "nsf" / f"{part_of(int(year))}.zip"
        return Job(
            "abstracts", archive.parent, year, {"archive": [archive]}, None, _code("abstracts")
        )

    def corpus(self, corpus: str) -> Job:
        recipe = next((each for name, each in self._known_recipes() if name == corpus), None)
        if recipe is None:
            raise InputError(f"No study reads {corpus!r}. {suggestion(corpus, self._recipes)}")
        request, inputs = corpus_request(recipe), corpus_sources(recipe, self._cache)
        code = [_code("corpus", recipe.builder.partition(":")[0]), library_versions()]
        return Job("corpus", self._cache / "corpora" / corpus, "corpus", inputs, request, code)

    def strings(self, study: str, folder: str, n: str) -> Job:
        found = _runs_by_strings(self.plan(study))
        if (folder, int(n)) not in found:
            listed = ", ".join(f"{place}/train-{length}.txt" for place, length in found)
            hint = f"Choose from: {listed}." if found else "It plants no target on strings."
            raise InputError(f"{study} has no {folder}/train-{n}.txt. {hint}")
        settings, corpus = found[folder, int(n)]
        code = _code("strings")
        step, inputs = f"{folder.replace('/', '-')}-{n}", self._corpora(filter(None, [corpus]))
        return Job("strings", self._output / study, step, inputs, settings, code)

    def check(self, study: str) -> Job:
        plan = self.plan(study)
        batches, folder = list(plan.batches.values()), self._cache / "studies" / study
        code = [plan.metrics, *(each for batch in batches for each in batch.code)]
        request = CheckRequest(
            study={key: value for key, value in plan.resolved.items() if key not in _FOR_READERS},
            roots=list(dict.fromkeys(root for each in code for root in each.roots)),
            runs=[(run.corpus, run.settings) for batch in batches for run in batch.runs],
        )
        return Job("check", folder, "check", self._corpora(plan.corpora), request)

    def runs(self, study: str, learner: str, batch: str) -> Job:
        batches = self.plan(study).batches
        if (learner, batch) not in batches:
            hint = suggestion(f"{learner}-{batch}", map("-".join, batches))
            raise InputError(f"{study} has no batch {learner}-{batch}. {hint}")
        request, folder = batches[learner, batch], self._cache / "studies" / study
        inputs = self._corpora(run.corpus for run in request.runs if run.corpus)
        return Job("runs", folder, f"{learner}-{batch}", inputs, request, _code("runs"))

    def is_recomputed(self, learner: str) -> bool:
        asked = self.settings.recompute
        return asked if isinstance(asked, bool) else learner in map(safe_name, asked)

    def corpus_file(self, corpus: str) -> Path:
        return self._cache / "corpora" / corpus / "content.json"

    def _corpora(self, names: Iterable[str]) -> dict[str, list[Path]]:
        files = list(map(self.corpus_file, dict.fromkeys(names)))
        return {"corpora": files, "about": [file.with_name("about.json") for file in files]}

    def collect(self, study: str) -> Job:
        plan, folder, path = self.plan(study), self._output / study, self.studies[study].resolve()
        is_shipped = path == shipped_studies().get(study)
        relative = os.path.relpath(path, folder.resolve())
        request = CollectRequest(
            name=self.studies[study].stem,
            study_file=SHIPPED + study if is_shipped else relative,
            study=plan.resolved,
            overrides=self.settings.overrides if self._is_varied(study) else [],
            report_facts=plan.report_facts,
            metrics=plan.metrics,
            cache=self._cache,
        )
        self._check_destination(OutputFolder(folder, self.settings.overwrite), request)
        code = _code("collect", EXPERIMENTS[plan.study.kind].module("schema"))
        batches = [self._cache / "studies" / study / f"{a}-{b}.json" for a, b in plan.batches]
        inputs = {"batches": batches, "about": self._corpora(plan.corpora)["about"]}
        return Job("collect", folder, "collect", inputs, request, [code, package_versions()])

    def _is_varied(self, study: str) -> bool:
        """`--set` may give a key the value that it has anyway."""
        if not self.settings.overrides:
            return False
        try:
            return (
                load_study(self.studies[study]).model_dump() != self.plan(study).study.model_dump()
            )
        except InputError:
            return True

    def _check_destination(self, folder: OutputFolder, request: CollectRequest) -> None:
        folder.check((*_IN_EVERY_RESULT, *_INDEXES))
        before = provenance_in(folder.path)
        if self.settings.overwrite or not before or before.study.as_json() == request.study:
            return
        way_out = "choose another --output, or pass --overwrite."
        if before.study_file != request.study_file and not _is_within(
            before.study.as_json(), request.study
        ):
            raise InputError(
                f"{folder.path} holds the results of another study file of the same name. "
                f"Rename the study, {way_out}"
            )
        if request.overrides and not before.overrides:
            raise InputError(
                f"{folder.path} holds the results of the study without --set. To vary it, {way_out}"
            )

    def figures(self, study: str) -> Job:
        return self._drawing("figures", study)

    def tables(self, study: str) -> Job:
        return self._drawing("tables", study)

    def figure(self, study: str, figure: str) -> Job:
        return self._one_of("figures", study, figure)

    def table(self, study: str, table: str) -> Job:
        return self._one_of("tables", study, table)

    def report(self, study: str) -> Job:
        has_index = self.settings.is_all or (self._output / "all" / "report.html").exists()
        request = ReportRequest(has_index=has_index and study in shipped_studies())
        return replace(self._drawing("report", study, *_INDEXES), request=request)

    def index(self) -> Job:
        inputs = [self._output / name / "report.html" for name in shipped_studies()]
        code = [_code("index"), _code("report"), _templates()]
        return Job("index", self._output / "all", "index", {"reports": inputs}, None, code)

    def _drawing(self, rule: str, study: str, *more: str) -> Job:
        folder, kind = self._output / study, self.plan(study).study.kind
        inputs = [folder / name for name in ("runs.csv", "provenance.json", *more)]
        code = _code(rule, _OPENING, *map(EXPERIMENTS[kind].module, ("columns", "report")))
        return Job(
            rule, folder, rule, {"results": inputs}, None, [code, _templates() if more else None]
        )

    def _one_of(self, rule: str, study: str, name: str) -> Job:
        """A single figure or table is current too if the job that makes them all is."""
        whole = self._drawing(rule, study)
        is_made = f"{rule}/{name}.csv" in OutputFolder(whole.folder).receipt(rule).outputs
        step, is_made = f"{rule}={name}", is_made and whole.is_current
        return replace(whole, rule=rule.removesuffix("s"), step=step, is_made_already=is_made)


def _runs_by_strings(plan: StudyPlan) -> dict[tuple[str, int], tuple[LearnerSettings, str | None]]:
    """For each folder of strings and each length: the first of the largest runs, and its corpus."""
    runs = [run for batch in plan.batches.values() for run in batch.runs]
    runs = [run for run in runs if plan.study.kind == "learners" and "alphabet" in run.columns]
    varied = [c for c in ("corpus", "alphabet") if len({run.columns.get(c) for run in runs}) > 1]
    found = {}
    for run in sorted(runs, key=lambda run: (run.columns["train_size"], -run.order)):
        name = "-".join(str(run.columns[c]) for c in varied if c in run.columns)
        place = f"strings/{safe_name(name)}" if varied else "strings"
        found[place, int(str(run.columns["n"]))] = run
    return {
        key: (LearnerSettings.model_validate(run.settings), run.corpus)
        for key, run in found.items()
    }


def _is_within(old: object, new: object) -> bool:
    """Whether two resolved studies are equal, but for keys that later releases added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_is_within, old, new))
    return old == new


def _code(rule: str, *modules: str) -> str:
    return code_digest([_CODE[rule], *modules], with_late_imports=True)


@cache
def _templates() -> list[str]:
    return list(map(file_digest, sorted((PACKAGE / "reporting/pages/templates").iterdir())))


def provenance_in(folder: Path) -> Provenance | None:
    """None if the folder has none of ours."""
    with suppress(OSError, ValueError):
        return Provenance.model_validate(read_json(folder / "provenance.json"))
    return None

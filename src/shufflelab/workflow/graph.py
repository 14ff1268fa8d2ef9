"""The job behind each rule's wildcards: what it reads, what it is told, and if it is current."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from shufflelab.analysis.provenance import SHIPPED, Provenance
from shufflelab.common.addresses import public_text, public_url, with_public_urls
from shufflelab.common.bundle import PACKAGE, shipped_studies
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.files import read_json
from shufflelab.common.fingerprint import code_digest, digest, file_digest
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
from shufflelab.pipeline.study import PRESENTATION_KEYS, Study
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
    "figures": "shufflelab.reporting.figures.updating",
    "tables": "shufflelab.reporting.tables.files",
    "report": "shufflelab.reporting.pages.study",
    "index": "shufflelab.experiments.claims",
}
_WAY_OUT = "choose another --output, or pass --overwrite."
_IN_EVERY_RESULT = ("runs.csv", "provenance.json", "summary.csv", "report.html")
_INDEXES = ("figures/index.json", "tables/index.json")


class Workflow:
    """A method that returns a `Job` is named after its rule, and takes the rule's wildcards."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.studies = settings, settings.known_studies()
        self._cache, self._output = settings.cache, settings.output
        self._recipes: dict[str, Recipe] = {}
        self.study, self.plan = cache(self._study), cache(self._plan)

    def _study(self, name: str) -> Study:
        return load_study(self.studies[name], self.settings.overrides)

    def _plan(self, name: str) -> StudyPlan:
        path, study = self.studies[name], self.study(name)
        try:
            plan = StudyPlan(study, path.parent, self._cache, self._output / name)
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
        return Job("download", folder, part, {}, _fetching(source), state, earlier)

    def download_data(self, file: str) -> Job:
        files = (f for _, recipe in self._known_recipes() for f in recipe.files)
        found = next((f for f in files if isinstance(f, Download) and copy_name(f) == file), None)
        if found is None:
            raise InputError(f"No study reads a file {file!r}.")
        mirror, path = self.settings.data_source, self._cache / "data" / file
        source = str(copy_in(mirror, found)) if mirror else found.url
        request = _fetching(source, found.sha256, found.members)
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
        folder = self._cache / "corpora" / corpus
        return Job("corpus", folder, "corpus", inputs, request, _corpus_code(recipe))

    def recipe_digest(self, corpus: str) -> str:
        """Of all that a corpus is built from, but for the content and place of the user's files."""
        recipe = self._recipes[corpus]
        files = [
            copy_name(f) + f.sha256 if isinstance(f, Download) else f.name for f in recipe.files
        ]
        years = [recipe.years, _code("abstracts")] if recipe.years else None
        return digest([corpus_request(recipe).as_json(), _corpus_code(recipe), files, years])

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
            study={
                key: value for key, value in plan.resolved.items() if key not in PRESENTATION_KEYS
            },
            roots=list(dict.fromkeys(root for each in code for root in each.roots)),
            runs=[(run.corpus, run.settings) for batch in batches for run in batch.runs],
            study_file=self.studies[study].name,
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
        plan, folder = self.plan(study), self._output / study
        overrides = self.settings.overrides if self._is_varied(study) else []
        request = CollectRequest(
            name=self.studies[study].stem,
            study_file=self._study_file(study),
            study=plan.resolved,
            overrides=list(map(public_text, overrides)),
            report_facts=plan.report_facts,
            metrics=plan.metrics,
            cache=self._cache,
            recipes={name: self.recipe_digest(name) for name in plan.corpora},
            collecting=self.collecting(study),
        )
        self._check_destination(study, request)
        batches = [self._cache / "studies" / study / f"{a}-{b}.json" for a, b in plan.batches]
        inputs = {"batches": batches, "about": self._corpora(plan.corpora)["about"]}
        return Job("collect", folder, "collect", inputs, request, package_versions())

    def collecting(self, study: str) -> str:
        """A digest of the code that makes a study's table of runs, with that of its metrics."""
        plan = self.plan(study)
        ours = _code("collect", EXPERIMENTS[plan.study.kind].module("schema"))
        return digest([ours, plan.metrics.digest])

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

    def _study_file(self, study: str) -> str:
        """As the provenance names it."""
        path, folder = self.studies[study].resolve(), (self._output / study).resolve()
        is_shipped = path == shipped_studies().get(study)
        return SHIPPED + study if is_shipped else os.path.relpath(path, folder)

    def refuse_another_study(self, study: str) -> None:
        """Refuse a result folder that a different study file of the same name has made."""
        folder = self._output / study
        before = provenance_in(folder)
        if self.settings.overwrite or not before or before.study_file == self._study_file(study):
            return
        directed = self.study(study).with_directions(self.studies[study].parent)
        stored = with_public_urls(before.study.as_json())
        # Figures and tables can be made again, and their defaults change between releases.
        stored = {key: value for key, value in stored.items() if key not in PRESENTATION_KEYS}
        if not _is_within(stored, directed.resolved()):
            raise InputError(
                f"{folder} holds the results of another study file of the same name. "
                f"Rename the study, {_WAY_OUT}"
            )

    def _check_destination(self, study: str, request: CollectRequest) -> None:
        folder = OutputFolder(self._output / study, self.settings.overwrite)
        folder.check((*_IN_EVERY_RESULT, *_INDEXES))
        before = provenance_in(folder.path)
        if self.settings.overwrite or not before or before.study.as_json() == request.study:
            return
        self.refuse_another_study(study)
        if request.overrides and not before.overrides:
            raise InputError(
                f"{folder.path} holds the results of the study without --set. "
                f"To vary it, {_WAY_OUT}"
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

    def presenting(self, study: str) -> Iterator[Job]:
        """The jobs that follow `collect`, in an order in which they can be done."""
        return (planner(study) for planner in (self.figures, self.tables, self.report))

    def index(self) -> Job:
        inputs = [self._output / name / "report.html" for name in shipped_studies()]
        code = [_code("index"), _code("report"), _templates()]
        return Job("index", self._output / "all", "index", {"reports": inputs}, None, code)

    def _drawing(self, rule: str, study: str, *more: str) -> Job:
        folder, kind = self._output / study, self.study(study).kind
        inputs = [folder / name for name in ("runs.csv", "provenance.json", *more)]
        code = EXPERIMENTS[kind].presenting_code(_CODE[rule])
        return Job(
            rule, folder, rule, {"results": inputs}, None, [code, _templates() if more else None]
        )

    def _one_of(self, rule: str, study: str, name: str) -> Job:
        """A single figure or table is current too if the job that makes them all is."""
        whole = self._drawing(rule, study)
        is_made = f"{rule}/{name}.csv" in OutputFolder(whole.folder).receipt(rule).outputs
        step, is_made = f"{rule}={name}", is_made and whole.is_current
        return replace(whole, rule=rule.removesuffix("s"), step=step, is_made_already=is_made)


def _fetching(
    source: str | None, sha256: str | None = None, members: str | None = None
) -> FetchRequest:
    """A stamp is a file, so a URL with a secret reaches its job through the environment."""
    if source is None or (public := public_url(source)) == source:
        return FetchRequest(source=source, sha256=sha256, members=members)
    variable = f"SHUFFLELAB_URL_{digest([public, sha256])}"
    os.environ[variable] = source
    return FetchRequest(source=public, variable=variable, sha256=sha256, members=members)


def _corpus_code(recipe: Recipe) -> list[object]:
    return [_code("corpus", recipe.builder.partition(":")[0]), library_versions()]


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

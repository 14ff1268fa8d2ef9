"""From study files to the files that the rules make.

Paths are relative to the cache, and each folder is named by a digest of all that shapes its
content. So nothing goes stale, whatever Snakemake remembers, and no user's text is in a path.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shufflelab.common.bundle import PACKAGE, shipped_studies
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json, write_json
from shufflelab.common.fingerprint import code_digest, digest, file_digest
from shufflelab.pipeline.batches import divide
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.runs import Recipe, Run
from shufflelab.pipeline.settings import Settings
from shufflelab.pipeline.study import check_run_count
from shufflelab.pipeline.study_files import load_study
from shufflelab.pipeline.versions import commit, library_versions, locate, package_versions


@dataclass(frozen=True)
class StudyPlan:
    name: str
    plan_id: str
    """Names `plans/ID`: the batches and their rows."""
    result_id: str
    """Names `results/ID`: tables, figures and the report."""
    batches: list[dict[str, Any]]
    corpora: list[str]
    request: dict[str, Any]
    """What the rules after the runs need to know."""

    @property
    def rows(self) -> list[str]:
        return [f"plans/{self.plan_id}/rows-{number}.json" for number in range(len(self.batches))]

    @property
    def run_count(self) -> int:
        return sum(len(batch["runs"]) for batch in self.batches)


class Workplan:
    """Everything that the Snakefile needs for the chosen studies."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.origins: dict[str, str] = {}
        """The URL or file of each `archives/ID/PartN.zip`."""
        self.archives: dict[str, str] = {}
        """The archive that each `abstracts/ID` comes from."""
        self.recipes: dict[str, dict[str, Any]] = {}
        self._corpus_ids: dict[str, str] = {}
        self._years: dict[int, str] = {}
        self.studies = [self._plan(path) for path in settings.studies]
        self.by_plan = {study.plan_id: study for study in self.studies}
        self.by_result = {study.result_id: study for study in self.studies}
        self.orders = {
            "output": str(settings.output),
            "is_all": settings.is_all,
            "results": [study.result_id for study in self.studies],
        }
        self.orders_file = f"orders/{digest(self.orders)}.json"

    def write(self) -> None:
        """Put the plans in the cache, so that jobs never read a study file that may change."""
        for name, value in self._files():
            if not (self.settings.cache / name).exists():
                write_json(self.settings.cache / name, value)

    def _files(self) -> Iterator[tuple[str, Any]]:
        for corpus, recipe in self.recipes.items():
            # Equal content may come from other paths, so the recipe's name includes them.
            yield self.recipe_file(corpus), recipe
        for study in self.studies:
            for number, batch in enumerate(study.batches):
                yield f"plans/{study.plan_id}/batch-{number}.json", batch
            yield f"results/{study.result_id}/request.json", study.request
        yield self.orders_file, self.orders

    def recipe_file(self, corpus: str) -> str:
        return f"corpora/{corpus}/recipe-{digest(self.recipes[corpus])}.json"

    def _plan(self, path: Path) -> StudyPlan:
        study = load_study(path)
        runner = EXPERIMENTS[study.kind].module("run")
        runs: list[Run] = []
        try:
            for run in study.plan(path.parent):
                runs.append(run)
                check_run_count(len(runs))
            if not runs:
                raise InputError("up_to leaves no learner anything to run. Raise it.")
            code = {
                modules: [locate(module, path.parent) for module in (runner, *modules)]
                for modules in {run.modules for run in runs}
            }
            notes = study.report_facts(path.parent)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        keys = {m: digest([library_versions(), [d for d, _ in found]]) for m, found in code.items()}
        roots = sorted({str(root) for found in code.values() for _, root in found if root})
        planned = [
            {
                "order": order,
                "run_id": run.id_in(study.kind),
                "columns": run.columns,
                "settings": run.settings.as_json(),
                "code": keys[run.modules],
                "corpus": run.recipe and self._corpus(run.recipe),
            }
            for order, run in enumerate(runs)
        ]
        shared = {"kind": study.kind, "timeout": study.timeout, "import_roots": roots}
        batches = [shared | {"runs": [planned[i] for i in batch]} for batch in divide(runs)]
        plan_id = digest([batches, code_digest(["shufflelab.pipeline.batch"])])
        corpora = list(dict.fromkeys(str(run["corpus"]) for run in planned if run["corpus"]))
        request = {
            "name": path.stem,
            "study_file": self._identity(path),
            "study": study.model_dump(mode="json", exclude_none=True),
            "notes": notes,
            "commit": commit(),
            "packages": package_versions(),
            "plan": plan_id,
            "batches": len(batches),
            "corpora": corpora,
        }
        self._check_destination(request)
        result_id = digest([request, _reporting_digest(study.kind)])
        return StudyPlan(path.stem, plan_id, result_id, batches, corpora, request)

    def _identity(self, path: Path) -> str:
        if path.resolve() == shipped_studies().get(path.stem):
            return f"shipped:{path.stem}"
        return os.path.relpath(path.resolve(), self.settings.output / path.stem)

    def _check_destination(self, request: dict[str, Any]) -> None:
        folder = self.settings.output / request["name"]
        if self.settings.overwrite or not (folder / "runs.csv").exists():
            return
        try:
            before = read_json(folder / "provenance.json")
        except (OSError, ValueError):
            before = {}
        if all(before.get(key) != request[key] for key in ("study_file", "study")):
            raise InputError(
                f"{folder} holds the results of another study file of the same name. "
                "Rename the study, choose another --output, or pass --overwrite."
            )

    def _corpus(self, recipe: Recipe) -> str:
        if repr(recipe) not in self._corpus_ids:
            shape = {
                "builder": recipe.builder,
                "arguments": recipe.arguments,
                "abstracts": [self._abstracts(year) for year in recipe.years],
                "file_digests": [file_digest(Path(str(path))) for path in recipe.files],
            }
            code = code_digest([recipe.builder.partition(":")[0], "shufflelab.pipeline.corpora"])
            corpus = self._corpus_ids[repr(recipe)] = digest([shape, code, library_versions()])
            self.recipes[corpus] = shape | {"files": list(map(str, recipe.files))}
        return self._corpus_ids[repr(recipe)]

    def _abstracts(self, year: int) -> str:
        if year not in self._years:
            archive = self._archive(f"Part{(year - 1990) // 5 + 1}.zip")
            folder = digest([archive, code_digest(["shufflelab.data.nsf"])])
            self.archives[folder] = archive
            self._years[year] = f"abstracts/{folder}/{year}.json"
        return self._years[year]

    def _archive(self, part: str) -> str:
        source = self.settings.nsf_source
        origin = source / part if isinstance(source, Path) else f"{source}/{part}"
        if isinstance(origin, Path) and not origin.is_file():
            raise InputError(
                f"There is no {part} in {source}. "
                "Set --nsf-source (NSF_SOURCE for make) to the folder that holds it, or to a URL."
            )
        archive = f"archives/{digest(file_digest(origin) if isinstance(origin, Path) else origin)}"
        self.origins[f"{archive}/{part}"] = str(origin)
        return f"{archive}/{part}"


def _reporting_digest(kind: str) -> str:
    modules = ["cli.jobs", f"experiments.{kind}.report"]
    templates = sorted((PACKAGE / "reporting" / "templates").iterdir())
    return digest([code_digest(f"shufflelab.{m}" for m in modules), *map(file_digest, templates)])

"""From a study file to its batches of runs and the corpora that they read."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from shufflelab.common.bundle import PACKAGE
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import digest
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.requests import Batch, CorpusRequest, PlannedRun
from shufflelab.pipeline.runs import Download, Recipe, Run
from shufflelab.pipeline.study import Study, check_run_count
from shufflelab.pipeline.user_code import find_code

# A job spends about two seconds on imports, so it should run for many times that.
_BATCH_SECONDS = 90
_WORTH_SPLITTING_SECONDS = 10
_MAX_BATCHES = 500


class StudyPlan:
    def __init__(
        self, study: Study, folder: Path, cache: Path, results: Path | None = None
    ) -> None:
        """Paths in the study are relative to `folder`. `results` is its result folder."""
        self._results = results or cache
        self.study, self._folder, self._cache = study, folder, cache
        self.corpora: dict[str, Recipe] = {}
        self._corpus_names: dict[str, str] = {}
        by_learner: dict[str, list[tuple[int, Run]]] = defaultdict(list)
        for order, run in enumerate(study.plan(folder)):
            check_run_count(order + 1)
            by_learner[str(run.columns.get("learner", study.kind))].append((order, run))
        if not by_learner:
            raise InputError("up_to leaves no learner anything to run. Raise it.")
        self.learners = list(by_learner)
        self.batches = {
            (safe_name(learner), str(number)): self._batch([runs[index] for index in indices])
            for learner, runs in by_learner.items()
            for number, indices in enumerate(_divide([run for _, run in runs]))
        }
        directed = study.with_directions(folder)
        self.doubts = list(directed.doubts())
        self.resolved = directed.resolved()
        self.metrics = find_code(study.measuring_modules(), folder)
        self.report_facts = study.report_facts(folder)

    def _batch(self, runs: list[tuple[int, Run]]) -> Batch:
        kind, modules = self.study.kind, list(dict.fromkeys(run.modules for _, run in runs))
        reads = runs[0][1].settings.reads  # A batch has one learner.
        runner = EXPERIMENTS[kind].module("run")
        planned = [
            PlannedRun.model_construct(
                order=order,
                run_id=run.id_in(kind),
                columns=run.columns,
                settings=run.settings.as_json(),
                code=modules.index(run.modules),
                corpus=run.recipe and self._corpus(run.recipe),
            )
            for order, run in runs
        ]
        code = [find_code((runner, *names), self._folder, reads) for names in modules]
        return Batch(
            kind=kind,
            timeout=self.study.timeout,
            cache=self._cache,
            results=self._results,
            code=code,
            runs=planned,
        )

    def _corpus(self, recipe: Recipe) -> str:
        """The corpus's folder. A few digits are added where its name leaves something unsaid."""
        if (key := repr(recipe)) not in self._corpus_names:
            arguments = [v if isinstance(v, list) else [v] for v in recipe.arguments.values()]
            spelt = "-".join("_".join(map(str, values)) for values in arguments)
            files = [f for f in recipe.files if isinstance(f, Download) or PACKAGE not in f.parents]
            is_whole = recipe.name.endswith(spelt) and not files
            name = safe_name(recipe.name if is_whole else f"{recipe.name}-{digest(key)[:8]}")
            self._corpus_names[key], self.corpora[name] = name, recipe
        return self._corpus_names[key]


def _divide(runs: Sequence[Run]) -> list[list[int]]:
    """The runs' indices in batches of about equal cost. The number of cores plays no part."""
    total = sum(run.cost for run in runs)
    pairs = ceil(total / _BATCH_SECONDS / 2)
    count = min(2 * pairs, _MAX_BATCHES) if total > _WORTH_SPLITTING_SECONDS else 1
    groups: dict[object, list[int]] = {}
    for index, run in enumerate(runs):
        groups.setdefault(run.group or index, []).append(index)
    weighed = [(sum(runs[index].cost for index in group), group) for group in groups.values()]
    batches: list[list[int]] = [[] for _ in range(count)]
    loads = [(0.0, number) for number in range(count)]
    for cost, group in sorted(weighed, reverse=True):
        load, number = loads[0]
        batches[number] += group
        heapq.heapreplace(loads, (load + cost, number))
    return [sorted(batch) for batch in batches if batch]


def corpus_request(recipe: Recipe) -> CorpusRequest:
    return CorpusRequest(builder=recipe.builder, arguments=recipe.arguments)


def corpus_sources(recipe: Recipe, cache: Path) -> dict[str, list[Path]]:
    """The files that a corpus is built from, as the arguments of `build_corpus`."""
    files = [f if isinstance(f, Path) else cache / "data" / copy_name(f) for f in recipe.files]
    return {"abstracts": [cache / "nsf" / f"{year}.json" for year in recipe.years], "files": files}


def copy_name(download: Download) -> str:
    """The path of a downloaded file in `CACHE/data`. Two URLs may end in one file name."""
    return f"{download.sha256[:8]}/{re.sub('[{}<>]', '-', url_name(download))}"


def copy_in(mirror: Path, download: Download) -> Path:
    """The copy under its own name, or in folders that are named as at the end of its URL."""
    folders = PurePosixPath(unquote(urlsplit(download.url).path)).parent.parts[1:]
    flat = mirror / url_name(download)
    nested = (mirror.joinpath(*folders[first:], flat.name) for first in range(len(folders)))
    return flat if ".." in folders else next(filter(Path.is_file, nested), flat)


def url_name(download: Download) -> str:
    return Path(unquote(urlsplit(download.url).path)).name.strip(".") or "file"


def safe_name(text: str) -> str:
    """A spelling for paths. Digits are added if it differs, so that two texts never share one."""
    spelt = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-")[:60]
    return spelt if spelt == text else f"{spelt}.{digest(text)[:8]}".lstrip(".")

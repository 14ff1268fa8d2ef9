"""What `shufflelab run` checks and says before Snakemake starts."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.messages import warn
from shufflelab.common.words import counted
from shufflelab.data.nsf_parts import part_of
from shufflelab.pipeline.computing import check_study
from shufflelab.pipeline.plan import copy_name
from shufflelab.pipeline.requests import CheckRequest
from shufflelab.pipeline.runs import Download
from shufflelab.pipeline.store import RunStore
from shufflelab.workflow.graph import Workflow


def preview(workflow: Workflow, tell: Callable[[str], object]) -> tuple[int, int]:
    """Refuse a study that cannot run, or say what is to be done. Returns stored and all runs."""
    names = workflow.settings.study_names()
    for name in names:
        workflow.collect(name)
        job = workflow.check(name)
        if not job.is_current and isinstance(job.request, CheckRequest):
            try:
                check_study(job.request, {})
            except InputError as error:
                raise InputError(f"{workflow.studies[name]}: {error}") from None
        for doubt in workflow.plan(name).doubts:
            warn(f"{workflow.studies[name].name}: {doubt}")
    learners = {learner for name in names for learner in workflow.plan(name).learners}
    asked = workflow.settings.recompute
    if isinstance(asked, list) and (name := min(set(asked) - learners, default="")):
        raise InputError(f"--recompute: there is no {name!r}. {suggestion(name, learners)}")
    for line in _what_is_fetched(workflow, names):
        tell(line)
    counts = [_count_runs(workflow, name) for name in names]
    for name, (stored, total) in zip(names, counts, strict=True):
        name = workflow.studies[name].stem
        tell(f"{name}: {total} runs, {stored} cached, {total - stored} remaining")
    return sum(stored for stored, _ in counts), sum(total for _, total in counts)


def _count_runs(workflow: Workflow, study: str) -> tuple[int, int]:
    plan, stored = workflow.plan(study), 0
    built = {None, *(name for name in plan.corpora if workflow.corpus(name).is_current)}
    corpora = {name: workflow.corpus_file(name) for name in plan.corpora}
    for (learner, _), batch in plan.batches.items():
        store = RunStore(batch.model_copy(update={"corpora": corpora}))
        if not workflow.is_recomputed(learner):
            stored += sum(run.corpus in built and bool(store.load(run)) for run in batch.runs)
    return stored, sum(len(batch.runs) for batch in plan.batches.values())


def _what_is_fetched(workflow: Workflow, names: list[str]) -> Iterator[str]:
    settings = workflow.settings
    recipes = [recipe for name in names for recipe in workflow.plan(name).corpora.values()]
    parts = sorted({part_of(year) for recipe in recipes for year in recipe.years})
    if parts := [f"{part}.zip" for part in parts if not workflow.download(part).is_current]:
        default = "its public addresses; --nsf-source (NSF_SOURCE for make) names a copy"
        yield f"Needs {', '.join(parts)} of the NSF archive, from {settings.nsf_source or default}"
    files = {file for recipe in recipes for file in recipe.files if isinstance(file, Download)}
    if files := {file for file in files if not workflow.download_data(copy_name(file)).is_current}:
        hosts = ", ".join(sorted({urlsplit(file.url).netloc for file in files}))
        default = f"{hosts}; --data-source (DATA_SOURCE for make) names a folder of copies"
        yield f"Needs {counted(len(files), 'data file')}, from {settings.data_source or default}"

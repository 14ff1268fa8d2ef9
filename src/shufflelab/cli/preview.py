"""What `shufflelab run` checks and says before Snakemake starts."""

from urllib.parse import urlsplit

from shufflelab.common.errors import InputError, suggestion
from shufflelab.data.nsf_parts import part_of
from shufflelab.pipeline.computing import check_study
from shufflelab.pipeline.plan import copy_name
from shufflelab.pipeline.requests import CheckRequest
from shufflelab.pipeline.runs import Download
from shufflelab.pipeline.store import RunStore
from shufflelab.pipeline.workflow import Workflow


def preview(workflow: Workflow) -> tuple[int, int]:
    """Refuse a study that cannot run, or say what is to be done. Returns stored and all runs."""
    names = workflow.settings.study_names()
    for name in names:
        workflow.collect(name)
        job = workflow.check(name)
        if not job.is_current and isinstance(job.request, CheckRequest):
            try:
                check_study(job.request, with_corpora=False)
            except InputError as error:
                raise InputError(f"{workflow.studies[name]}: {error}") from None
    learners = {learner for name in names for learner in workflow.plan(name).learners}
    if isinstance(asked := workflow.settings.recompute, list):
        for name in set(asked) - learners:
            raise InputError(f"--recompute: there is no {name!r}. {suggestion(name, learners)}")
    _say_what_is_fetched(workflow, names)
    stored, totals = zip(*(_count_runs(workflow, name) for name in names), strict=True)
    return sum(stored), sum(totals)


def _count_runs(workflow: Workflow, study: str) -> tuple[int, int]:
    plan, stored = workflow.plan(study), 0
    built = {None, *(name for name in plan.corpora if workflow.corpus(name).is_current)}
    for (learner, _), batch in plan.batches.items():
        store = RunStore(batch)
        if not workflow.is_recomputed(learner):
            stored += sum(run.corpus in built and bool(store.load(run)) for run in batch.runs)
    total = sum(len(batch.runs) for batch in plan.batches.values())
    name = workflow.studies[study].stem
    print(f"{name}: {total} runs, {stored} cached, {total - stored} remaining", flush=True)
    return stored, total


def _say_what_is_fetched(workflow: Workflow, names: list[str]) -> None:
    settings = workflow.settings
    recipes = [recipe for name in names for recipe in workflow.plan(name).corpora.values()]
    parts = sorted({part_of(year) for recipe in recipes for year in recipe.years})
    if parts := [f"{part}.zip" for part in parts if not workflow.download(part).is_current]:
        default = "its public addresses; --nsf-source (NSF_SOURCE for make) names a copy"
        print(f"Needs {', '.join(parts)} of the NSF archive, from {settings.nsf_source or default}")
    files = {file for recipe in recipes for file in recipe.files if isinstance(file, Download)}
    if files := {file for file in files if not workflow.download_data(copy_name(file)).is_current}:
        hosts = ", ".join(sorted({urlsplit(file.url).netloc for file in files}))
        default = f"{hosts}; --data-source (DATA_SOURCE for make) names a folder of copies"
        count = f"{len(files)} data file{'s' * (len(files) > 1)}"
        print(f"Needs {count}, from {settings.data_source or default}")

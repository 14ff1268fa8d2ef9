"""What `shufflelab run` checks and says before Snakemake starts."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from shufflelab.common.addresses import public_url
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.messages import warn
from shufflelab.common.words import counted
from shufflelab.data.nsf_parts import part_of
from shufflelab.pipeline.computing import check_study
from shufflelab.pipeline.plan import copy_name
from shufflelab.pipeline.requests import CheckRequest
from shufflelab.pipeline.runs import Download
from shufflelab.workflow.graph import Workflow
from shufflelab.workflow.standing import Standing, reason_lines


def standings(workflow: Workflow) -> dict[str, Standing]:
    """Refuse a study that cannot be planned or has no place to go, or find how each stands."""
    names = workflow.settings.study_names()
    for name in names:
        workflow.collect(name)
        for doubt in workflow.plan(name).doubts:
            warn(f"{workflow.studies[name].name}: {doubt}")
    learners = {learner for name in names for learner in workflow.plan(name).learners}
    asked = workflow.settings.recompute
    if isinstance(asked, list) and (name := min(set(asked) - learners, default="")):
        raise InputError(f"--recompute: there is no {name!r}. {suggestion(name, learners)}")
    return {name: Standing(workflow, name) for name in names}


def tell_downloads(
    workflow: Workflow, studies: dict[str, Standing], tell: Callable[[str], object], dry_run: bool
) -> None:
    """Say what is fetched. Before a download, refuse a study that cannot run.

    Otherwise the rule `check` is about to do that, and its imports take seconds.
    """
    fetched = list(_what_is_fetched(workflow, list(studies)))
    for name in studies if fetched or dry_run else ():
        job = workflow.check(name)
        if not job.is_current and isinstance(job.request, CheckRequest):
            check_study(job.request, {})
    for line in fetched:
        tell(line)


def tell_counts(
    workflow: Workflow, studies: dict[str, Standing], tell: Callable[[str], object]
) -> None:
    for name, standing in studies.items():
        total, remaining = standing.total, standing.remaining.total()
        name = workflow.studies[name].stem
        tell(f"{name}: {total} runs, {total - remaining} cached, {remaining} remaining")
        for line in reason_lines(standing.remaining) if standing.record else ():
            tell(f"  {line}")


def tell_if_current(
    workflow: Workflow, studies: dict[str, Standing], tell: Callable[[str], object]
) -> bool:
    """Say why each result folder is out of date. True if none is."""
    are_current = True
    for name, standing in studies.items():
        changes = standing.changes_to_runs() or standing.changes_to_the_rest()
        verdict = "out of date" if changes else "up to date"
        tell(f"{workflow.studies[name].stem}: the results in {standing.folder} are {verdict}.")
        for line in changes:
            tell(f"  {line}")
        are_current &= not changes
    return are_current


def takes_a_new_archive(workflow: Workflow, names: list[str]) -> bool:
    """Whether the user names a copy of the NSF archive that the cache has not taken yet."""
    return bool(workflow.settings.nsf_source and _parts_to_fetch(workflow, names))


def _parts_to_fetch(workflow: Workflow, names: list[str]) -> list[str]:
    recipes = [recipe for name in names for recipe in workflow.plan(name).corpora.values()]
    parts = sorted({part_of(year) for recipe in recipes for year in recipe.years})
    return [f"{part}.zip" for part in parts if not workflow.download(part).is_current]


def _what_is_fetched(workflow: Workflow, names: list[str]) -> Iterator[str]:
    settings = workflow.settings
    recipes = [recipe for name in names for recipe in workflow.plan(name).corpora.values()]
    if parts := _parts_to_fetch(workflow, names):
        default = "its public addresses; --nsf-source (NSF_SOURCE for make) names a copy"
        source = public_url(settings.nsf_source or default)
        yield f"Needs {', '.join(parts)} of the NSF archive, from {source}"
    files = {file for recipe in recipes for file in recipe.files if isinstance(file, Download)}
    if files := {file for file in files if not workflow.download_data(copy_name(file)).is_current}:
        hosts = ", ".join(sorted({urlsplit(public_url(file.url)).netloc for file in files}))
        default = f"{hosts}; --data-source (DATA_SOURCE for make) names a folder of copies"
        yield f"Needs {counted(len(files), 'data file')}, from {settings.data_source or default}"

"""Running a result folder's study again, and saying what differs."""

from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from shufflelab.analysis.differences import differences
from shufflelab.analysis.provenance import FOLDER_FORMAT, Provenance
from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.common.messages import ERROR, WARNING, say
from shufflelab.data.download import as_origin
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.pipeline.restoring import edited_in_project, restore
from shufflelab.reporting.checking import altered_files
from shufflelab.reporting.tables.claims import study_claims
from shufflelab.workflow.launch import run_studies


class Reproduction(NamedTuple):
    differences: list[str]
    circumstances: list[str]
    """What is not as it was, and may explain the differences."""
    has_failed_runs: bool
    edited: list[str]
    """The user's modules that the project now has in another version than the folder."""
    corrections: list[str]
    """What shufflelab has corrected since it made the folder."""


def reproduce(
    first: Results,
    arguments: Sequence[str],
    nsf_source: str | None,
    data_source: Path | None,
    output: Path | None,
    overwrite: bool,
) -> Reproduction:
    """The tables of a folder of an earlier format come from other tests, and are left out."""
    if output and (output / first.name).resolve() == first.folder.resolve():
        raise InputError(f"--output: the new results would replace {first.folder}. Name another.")
    with TemporaryDirectory() as scratch:
        restored = restore(first, Path(scratch), data_source)
        destination = output.absolute() if output else Path(scratch, "results")
        config = {
            "study": restored.study_file,
            "nsf_source": nsf_source and as_origin(nsf_source),
            "data_source": data_source and data_source.absolute(),
            "output": destination,
            "cache": Path(scratch, "cache"),
            "overwrite": overwrite,
            # `output` may hold the runs of an earlier reproduction.
            "recompute": True,
        }
        with chdir(restored.study_file.parent):
            ending = run_studies(config, arguments)
        if not ending.is_finished:
            raise InputError("\n".join(line.removeprefix(ERROR) for line in ending.messages))
        for line in ending.messages:
            if output or line.startswith((ERROR, WARNING)):  # Notes are about the new folder.
                say(line)
        second = open_results(destination / first.name)
        found = differences(first, second)
        changed = [f"{name} is not the file that the study used" for name in restored.changed_files]
        changed += _other_versions(first, second)
        if first.record.format == FOLDER_FORMAT:
            found += altered_files(first, EXPERIMENTS[first.study.kind].reporter())
            changed += [] if found else _verdicts_on_times(first, second)
    corrections = list(_corrections(first, bool(found)))
    return Reproduction(found, changed, ending.has_failed, edited_in_project(first), corrections)


def _corrections(results: Results, runs_differ: bool) -> Iterator[str]:
    """The splits and tests that release 0.4.0 corrected, where this study used them."""
    if results.record.format >= 3:
        return
    corpora, is_tuned = results.corpus_entries, any(each.tune for each in results.study.learners)
    for corpus in corpora if runs_differ else ():
        has_groups = not corpus.split_copies or corpus.other("group_column")
        if corpus.time_column and (is_tuned or (has_groups and not corpus.test_file)):
            yield (
                "The split by time has been corrected since this folder was made: it now cuts by "
                "time alone, and leaves out the later strings that training holds. So runs on "
                f"{corpus.label} differ where it has copies or groups."
            )
    has_given_target = "given" in set(results.runs.get("target_kind", ()))
    if has_given_target or any(corpus.is_labelled for corpus in corpora):
        yield (
            "The statistical tests for such data have been corrected since this folder was made, "
            "so intervals, stars and verdicts may differ even where the runs agree."
        )


def _versions(record: Provenance) -> dict[str, str | None]:
    years = {f"the digest of the abstracts of {y.year}": y.sha256_a_to_h for y in record.nsf_years}
    return {**record.installed, **record.packages, "shufflelab's commit": record.commit, **years}


def _other_versions(first: Results, second: Results) -> list[str]:
    then, now = _versions(first.record), _versions(second.record)
    changed = [name for name in then if then[name] and now.get(name) not in (None, then[name])]
    return [f"{name} was {then[name]}, and is {now[name]}" for name in changed]


def _verdicts_on_times(first: Results, second: Results) -> list[str]:
    """Where the runs agree, only times can change a verdict."""
    reporter = EXPERIMENTS[first.study.kind].reporter()
    then, now = (study_claims(results, reporter) for results in (first, second))
    return [
        f"with the new times, the verdict is {new.verdict!r}, not {old.verdict!r}: "
        f"{claim.statement}"
        for (claim, old), (_, new) in zip(then, now, strict=True)
        if old.verdict != new.verdict
    ]

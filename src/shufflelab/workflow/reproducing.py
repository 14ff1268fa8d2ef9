"""Running a result folder's study again, and saying what differs."""

from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from shufflelab.analysis.differences import differences
from shufflelab.analysis.provenance import Provenance
from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.common.messages import ERROR, say
from shufflelab.data.download import as_origin
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.pipeline.restoring import restore
from shufflelab.reporting.checking import altered_files
from shufflelab.reporting.tables.claims import study_claims
from shufflelab.workflow.launch import run_studies


class Reproduction(NamedTuple):
    differences: list[str]
    circumstances: list[str]
    """What is not as it was, and may explain the differences."""
    has_failed_runs: bool


def reproduce(
    first: Results,
    arguments: Sequence[str],
    nsf_source: str | None,
    data_source: Path | None,
    output: Path | None,
    overwrite: bool,
) -> Reproduction:
    """The tables of a folder of format 1 come from other statistical tests, and are left out."""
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
        }
        with chdir(restored.study_file.parent):
            ending = run_studies(config, arguments)
        if not ending.is_finished:
            raise InputError("\n".join(line.removeprefix(ERROR) for line in ending.messages))
        for line in ending.messages:
            say(line)
        second = open_results(destination / first.name)
        found = differences(first, second)
        changed = [f"{name} is not the file that the study used" for name in restored.changed_files]
        changed += _other_versions(first, second)
        if first.record.format > 1:
            found += altered_files(first, EXPERIMENTS[first.study.kind].reporter())
            changed += [] if found else _verdicts_on_times(first, second)
    return Reproduction(found, changed, ending.has_failed)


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

"""`shufflelab reproduce`."""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shufflelab.cli.arguments import Cores, DataSource, NsfSource, Overwrite, ResultsFolder
from shufflelab.cli.run import run_workflow
from shufflelab.common.errors import InputError

if TYPE_CHECKING:
    from shufflelab.analysis.results import Results


def reproduce(
    results: ResultsFolder,
    nsf_source: NsfSource = None,
    data_source: DataSource = None,
    cores: Cores = None,
    output: Annotated[
        Path | None, typer.Option(help="Keep the new results, in a folder under this one.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Run a result folder's study again, and compare the results.

    It uses a fresh cache, and exits with 1 if the results differ. This runs the code that the
    folder holds or names, so use it only on folders that you trust.
    """
    from shufflelab.analysis.differences import differences
    from shufflelab.analysis.results import Results
    from shufflelab.pipeline.experiments import EXPERIMENTS
    from shufflelab.pipeline.restoring import restore
    from shufflelab.pipeline.result_folder import ResultFolder
    from shufflelab.reporting.checking import altered_files

    first = Results.read(results)
    if output and (output / first.name).resolve() == first.folder.resolve():
        raise InputError(f"--output: the new results would replace {results}. Name another folder.")
    code = ", ".join(f"code/{name}" for name in first.provenance.get("code", ()))
    print(f"This runs the code that {results} holds or names{f': {code}' if code else '.'}")
    with TemporaryDirectory() as scratch:
        restored = restore(first, Path(scratch), data_source)
        destination = output.absolute() if output else Path(scratch, "results")
        is_local = nsf_source and "://" not in nsf_source
        config = {
            "study": str(restored.study_file),
            "nsf_source": str(Path(nsf_source or "").expanduser().absolute())
            if is_local
            else nsf_source,
            "data_source": data_source and str(data_source.absolute()),
            "output": str(destination),
            "overwrite": overwrite,
        }
        # A failure before the runs are collected must not pass old results for new ones.
        receipts = ResultFolder(destination / first.name)
        earlier = receipts.receipt("collect")
        with chdir(scratch):
            failed = run_workflow(config, ["--cores", str(cores)] if cores else [], summary=False)
        if failed and receipts.receipt("collect") == earlier:
            raise typer.Exit(failed)
        second = Results.read(destination / first.name)
    circumstances = [
        f"{name} is not the file that the study used" for name in restored.changed_files
    ]
    circumstances += _other_circumstances(first, second)
    found, reporter = differences(first, second), EXPERIMENTS[first.study["kind"]].reporter()
    if first.provenance["format"] == 1:
        print(
            "Its tables, verdicts and figures come from the older tests of release 0.2.0 or "
            "before, so only its runs are compared. `shufflelab plot` makes them anew."
        )
    else:
        found += altered_files(first, reporter)
        circumstances += [] if found else _verdicts_on_times(first, second, reporter)
    if found:
        print("The results differ:", *found, sep="\n  ")
    else:
        print(f"The results agree in all {len(first.runs):,} runs, times aside.")
        if first.provenance["format"] > 1:
            print("Its tables, verdicts and the data of its figures follow from those runs.")
    if circumstances:
        print("What is not as it was:", *circumstances, sep="\n  ")
    elif found:
        print("The code, data and package versions are as they were.")
    raise typer.Exit(1 if found or failed else 0)


def _other_circumstances(first: "Results", second: "Results") -> list[str]:
    then, now = (
        results.provenance.get("installed", {})
        | results.provenance["packages"]
        | {"shufflelab's commit": results.provenance["commit"]}
        | {
            f"the digest of the abstracts of {year['year']}": year["sha256_a_to_h"]
            for corpus in results.provenance["corpora"].values()
            for year in corpus["nsf_years"]
        }
        for results in (first, second)
    )
    changed = [name for name in then if then[name] and now.get(name) not in (None, then[name])]
    return [f"{name} was {then[name]}, and is {now[name]}" for name in changed]


def _verdicts_on_times(first: "Results", second: "Results", reporter: Any) -> list[str]:
    """Where the runs agree, only times can change a verdict."""
    from shufflelab.reporting.claims import study_claims

    then, now = (study_claims(results, reporter) for results in (first, second))
    return [
        f"with the new times, the verdict is {new!r}, not {old!r}: {claim}"
        for claim, old, new in zip(then["claim"], then["verdict"], now["verdict"], strict=True)
        if old != new
    ]

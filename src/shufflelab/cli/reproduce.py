"""`shufflelab reproduce`."""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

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
    from shufflelab.pipeline.restoring import restore
    from shufflelab.pipeline.result_folder import ResultFolder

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
    found = differences(first, second)
    if found:
        print("The results differ:", *found, sep="\n  ")
    else:
        print(f"The results agree in all {len(first.runs):,} runs, times aside.")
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

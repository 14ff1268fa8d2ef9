"""`shufflelab plot`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from shufflelab.cli.arguments import Overwrite
from shufflelab.common.errors import InputError
from shufflelab.common.messages import warn

_NOT_FIGURE_OPTIONS = ("results", "output", "name", "overwrite")


def _flag(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar)


def plot(
    context: typer.Context,
    results: Annotated[
        list[Path],
        typer.Argument(
            help="A result folder such as results/paper, several, results/all, or a study file."
        ),
    ],
    output: Annotated[
        Path | None, typer.Option(help="The folder to write to; by default RESULTS, or A-vs-B.")
    ] = None,
    name: Annotated[
        str | None,
        _flag("Draw only this figure, or give a new one this name."),
    ] = None,
    kind: Annotated[
        str | None, _flag("line, points, bars, difference, heatmap or sample-complexity.")
    ] = None,
    x: Annotated[str | None, _flag("The setting to plot against, such as n or noise.")] = None,
    y: Annotated[
        list[str] | None, _flag("The measure, such as test_error; a heat map's second axis.")
    ] = None,
    value: Annotated[str | None, _flag("The measure that colours a heat map.")] = None,
    facet: Annotated[
        str | None, _flag("The axis that runs across panels, or none for one panel.")
    ] = None,
    at: Annotated[
        list[str] | None, _flag("Use only these runs, as in n=24,56.", metavar="AXIS=VALUES")
    ] = None,
    pool: Annotated[
        list[str] | None, _flag("The axes to average over, with commas between.")
    ] = None,
    along: Annotated[
        str | None, _flag("With a measure as --x: the axis along which points are joined.")
    ] = None,
    learners: Annotated[
        list[str] | None, _flag("The learners to draw, with commas between.")
    ] = None,
    baseline: Annotated[
        str | None, _flag("With --kind difference: the learner to subtract.")
    ] = None,
    majority: Annotated[
        bool | None, _flag("Show the error of always predicting the commoner label.")
    ] = None,
    error: Annotated[
        float | None, _flag("Sample complexity: the error to reach; by default 0.05.")
    ] = None,
    share: Annotated[
        float | None, _flag("The share of repeats that must reach it; by default 0.9.")
    ] = None,
    average: Annotated[str | None, _flag("median or mean, over the repeats.")] = None,
    band: Annotated[
        str | None, _flag("quartiles, ci (95% interval), se (standard error) or none.")
    ] = None,
    error_bars: Annotated[bool | None, _flag("Draw the band as bars, not shaded.")] = None,
    log_x: Annotated[bool | None, _flag("Make the x axis logarithmic.")] = None,
    log_y: Annotated[bool | None, _flag("Make the y axis logarithmic.")] = None,
    x_limits: Annotated[str | None, _flag("The ends of the x axis.", metavar="LEAST,MOST")] = None,
    y_limits: Annotated[
        str | None, _flag("As in 0,0.5. One may be left out.", metavar="LEAST,MOST")
    ] = None,
    width: Annotated[float | None, _flag("The exact width, in inches.")] = None,
    height: Annotated[float | None, _flag("The exact height, in inches.")] = None,
    font_size: Annotated[float | None, _flag("The size of the type, in points.")] = None,
    columns: Annotated[int | None, _flag("The number of panels in a row.")] = None,
    style: Annotated[str | None, _flag("paper, talk or a matplotlib style file.")] = None,
    title: Annotated[str | None, _flag("A title above the figure.")] = None,
    labels: Annotated[
        list[str] | None,
        _flag("Your words for a learner or a column. Repeatable.", metavar="NAME=TEXT"),
    ] = None,
    colors: Annotated[
        list[str] | None, _flag("A learner's colour. Repeatable.", metavar="LEARNER=COLOUR")
    ] = None,
    order: Annotated[
        list[str] | None, _flag("The learners to list first, with commas between.")
    ] = None,
    footer: Annotated[
        bool | None, _flag("Explain the bands and name the data under the figure.")
    ] = None,
    formats: Annotated[
        list[str] | None,
        _flag("pdf, png or svg. Repeatable; by default pdf and png.", "--format", "--formats"),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw figures from a study's result tables. No learner runs.

    By itself it redraws all figures, the tables and the report. With --kind, --y, --pool or --along
    it adds one figure of your own. The options are those of figures.custom in a study file.
    Several folders are set side by side. For results/all it makes the index again. For a study
    file it takes the file's figures, tables and claims, and makes those that have changed from
    the stored runs.
    """
    given = _figure_options(context.params)

    from shufflelab.entries.figures import FORMATS
    from shufflelab.pipeline.opening import open_together
    from shufflelab.pipeline.redrawing import redraw
    from shufflelab.reporting.contents import timing_warning

    if output and output.suffix[1:].lower() in FORMATS and not output.is_dir():
        raise InputError("--output is a folder. Name a figure with --name, and choose --format.")
    if len(results) == 1 and results[0].resolve().name == "all":
        if name or given:
            raise InputError("The index takes no options of figures. Name a study's folder.")
        return _plot_index(results[0].resolve(), output or results[0], overwrite)
    if len(results) == 1 and _is_study_file(results[0]):
        stored, output = _places_of_study(results[0], output)
        faults = _take_study_file(results[0], stored, overwrite)
        if not (name or given or output):
            if faults:
                raise InputError("\n".join(faults))
            return print(f"Figures, tables and report.html are in {stored}")
        results = [stored]
    read = open_together(results, whole_hypotheses=len(results) > 1)
    folder = output or read.folder
    if read.origins:
        joint = "-vs-".join(read.runs["study"].unique()).replace("/", "-")
        folder = output or Path(os.path.normpath(read.folder / ".." / joint))
    figure = redraw(read, folder, name, given, overwrite)
    if warning := timing_warning(read.ok):
        warn(warning)
    made = f"Figures, tables and report.html are in {folder}"
    print(f"The figure is {figure}" if figure else made)


def _is_study_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not path.is_dir()


def _places_of_study(file: Path, output: Path | None) -> tuple[Path, Path | None]:
    """The study's result folder, and where else to write. `--output` may be as for `run`."""
    if not file.is_file():
        raise InputError(f"There is no study file {file}.")
    for folder in (output / file.stem, output) if output else ():
        if folder.name == file.stem and (folder / "provenance.json").is_file():
            return folder, None
    folder = Path("results", file.stem)
    if not (folder / "provenance.json").is_file():
        raise InputError(
            f"{folder} holds no results of {file}. Run the study, or give the --output that it had."
        )
    return folder, output


def _take_study_file(file: Path, folder: Path, overwrite: bool) -> list[str]:
    """Returns the faults of its figures."""
    from shufflelab.workflow.graph import Workflow
    from shufflelab.workflow.presenting import other_runs, present
    from shufflelab.workflow.settings import Settings

    settings = Settings.from_config(
        {"study": file, "output": folder.parent, "overwrite": overwrite}
    )
    workflow, (study,) = Workflow(settings), settings.study_names()
    workflow.refuse_another_study(study)
    if changes := other_runs(workflow, study):
        warn(
            f"the stored runs are out of date: they are not those that {file} asks for "
            f"({'; '.join(changes)}). `shufflelab run {file}` brings them up to date."
        )
    return present(workflow, study)


def _plot_index(index: Path, destination: Path, overwrite: bool) -> None:
    from shufflelab.common.receipts import OutputFolder
    from shufflelab.experiments.claims import index_files
    from shufflelab.pipeline.redrawing import drawn_studies, refuse_other_results

    refuse_other_results(destination, None)
    has_index = destination.resolve() == index
    folders, faults = drawn_studies(index.parent, overwrite, has_index)
    files = index_files(folders, destination.resolve())
    OutputFolder(destination, overwrite).add("plot", files)
    print(f"The index is {destination / 'report.html'}")
    if faults:
        raise InputError("\n".join(faults))


def _figure_options(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were given, as a study file would hold them."""
    given = {
        key: value
        for key, value in flags.items()
        if key not in _NOT_FIGURE_OPTIONS and value not in (None, ())
    }
    for key in given.keys() & {"y", "pool", "learners", "order", "formats"}:
        given[key] = list(dict.fromkeys(_items(",".join(given[key]))))
    for key in given.keys() & {"at", "labels", "colors"}:
        given[key] = _mapping(key, given[key])
    if "at" in given:
        given["at"] = {axis: _items(values) for axis, values in given["at"].items()}
    for key in given.keys() & {"x_limits", "y_limits"}:
        try:
            given[key] = [float(end) if end else None for end in _items(given[key])]
        except ValueError:
            raise InputError(f"--{key[0]}-limits: write two numbers, as in 0,0.5.") from None
    return given


def _mapping(flag: str, pairs: Sequence[str]) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        name, sign, value = map(str.strip, pair.partition("="))
        if not sign:
            raise InputError(f"--{flag}: write NAME=VALUE, not {pair!r}.")
        if name in mapping:
            raise InputError(f"--{flag}: a name is given twice. Give each once.")
        mapping[name] = value
    return mapping


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]

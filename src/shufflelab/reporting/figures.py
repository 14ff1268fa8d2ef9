"""Saving a study's figures, each with its data."""

import io
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from shufflelab.common.files import atomic_path, write_json
from shufflelab.reporting.parts import PlotOptions, missing_note, reporter_of
from shufflelab.reporting.style import footnote, rc_params
from shufflelab.reporting.tables import write_csv
from shufflelab.studies.results import Results

# Without dates, equal figures are equal files.
_METADATA = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def save_figure(figure: Figure, path: Path) -> None:
    kind, content = path.suffix.removeprefix(".").lower(), io.BytesIO()
    figure.savefig(content, format=kind, metadata=_METADATA.get(kind))
    with atomic_path(path) as scratch:
        scratch.write_bytes(content.getvalue())


def write_figures(results: Results, folder: Path, options: PlotOptions | None = None) -> None:
    options = options or PlotOptions()
    missing, index = missing_note(results.runs), []
    with mpl.rc_context(rc_params(options.style)):
        for plot in reporter_of(results).figures(results, options) if len(results.ok) else ():
            footnote(plot.figure, missing)
            # The report shows the PNG.
            for kind in dict.fromkeys(("png", *options.formats)):
                save_figure(plot.figure, folder / "figures" / f"{plot.name}.{kind}")
            write_csv(plot.data, folder / "figures" / f"{plot.name}.csv")
            caption = f"{plot.caption} {missing}".strip()
            index.append({"name": plot.name, "title": plot.title, "caption": caption})
    write_json(folder / "figures" / "index.json", index, indent=2)

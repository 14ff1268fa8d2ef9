"""A study's figures as files, each with its data."""

import io
import json

import matplotlib as mpl
from matplotlib.figure import Figure

from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError, suggestion
from shufflelab.reporting.contents import Reporter, missing_note
from shufflelab.reporting.options import PlotOptions
from shufflelab.reporting.style import footnote, rc_params
from shufflelab.reporting.tables import frame_csv

# Without dates, equal figures are equal files.
_METADATA = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def figure_bytes(figure: Figure, kind: str) -> bytes:
    """The content of a file of this kind: pdf, png or svg."""
    content = io.BytesIO()
    figure.savefig(content, format=kind, metadata=_METADATA.get(kind))
    return content.getvalue()


def render_figures(
    results: Results,
    reporter: Reporter,
    options: PlotOptions | None = None,
    only: str | None = None,
) -> dict[str, str | bytes]:
    """The files of `figures/`, by their paths in a result folder; or those of the figure `only`."""
    options = options or PlotOptions()
    missing, index = missing_note(results.runs), []
    files: dict[str, str | bytes] = {}
    with mpl.rc_context(rc_params(options.style)):
        for plot in reporter.figures(results, options) if len(results.ok) else ():
            caption = f"{plot.caption} {missing}".strip()
            index.append({"name": plot.name, "title": plot.title, "caption": caption})
            if only not in (None, plot.name):
                continue
            footnote(plot.figure, missing)
            # The report shows the PNG.
            for kind in dict.fromkeys(("png", *options.formats)):
                files[f"figures/{plot.name}.{kind}"] = figure_bytes(plot.figure, kind)
            files[f"figures/{plot.name}.csv"] = frame_csv(plot.data)
    if only is None:
        files["figures/index.json"] = json.dumps(index, indent=2) + "\n"
    elif not files:
        hint = suggestion(only, [entry["name"] for entry in index])
        raise InputError(f"{results.name} has no figure {only!r}. {hint}")
    return files

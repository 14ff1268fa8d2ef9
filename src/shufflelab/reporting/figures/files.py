"""A study's figures: as matplotlib objects, and as files with their data."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from shufflelab.analysis.results import Results
from shufflelab.reporting.contents import Reporter
from shufflelab.reporting.figures import layout
from shufflelab.reporting.figures.drawing import Drawing, draw_all, draw_one, lay_out
from shufflelab.reporting.figures.listing import INDEX, Entry, index_text
from shufflelab.reporting.tables.files import frame_csv

# Without dates, equal figures are equal files.
_METADATA = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
# A phone has two or three dots to each pixel of a page. WebP keeps a report that embeds it small.
# Method 1 would save a third of its size, in four times the time.
_PHONE_DPI, _WEBP = 200, {"lossless": True, "quality": 100, "method": 0}
_MOST_WEBP_PIXELS = 16_000
_TYPESETTING_TABLES = ["GSUB", "GPOS", "GDEF", "MATH", "kern"]


def figure_bytes(figure: Figure, kind: str, **saving: Any) -> bytes:
    """The content of a file of this kind: pdf, png or svg."""
    content = io.BytesIO()
    with _lean_fonts():
        figure.savefig(content, format=kind, metadata=_METADATA.get(kind), **saving)
    return content.getvalue()


@contextmanager
def _lean_fonts() -> Iterator[None]:
    """Embed fonts without their rules of typesetting, since a PDF places each glyph itself.

    Cutting those rules down to a figure's glyphs takes longer than drawing it. matplotlib has no
    setting for this, so the default of fontTools is changed meanwhile.
    """
    from fontTools.subset import Options

    usual = getattr(Options, "_drop_tables_default", [])
    Options._drop_tables_default = [*usual, *_TYPESETTING_TABLES]
    try:
        yield
    finally:
        Options._drop_tables_default = usual


def draw_figure(
    results: Results, reporter: Reporter, name: str | None = None, **options: Any
) -> Figure:
    """The study's figure `name` or, without a name, the figure that the options describe.

    It keeps its fonts and sizes when it is saved later.
    """
    return draw_one(results, reporter, name, options).plot.figure


def render_figures(
    results: Results, reporter: Reporter, only: str | None = None
) -> dict[str, str | bytes]:
    """The files of `figures/`, by their paths in a result folder; or those of the figure `only`."""
    if only is not None:
        return _files(draw_one(results, reporter, only, {}))
    return figure_files(draw_all(results, reporter, {}))


def figure_files(drawings: Iterable[Drawing]) -> dict[str, str | bytes]:
    """Each figure's files, and an index of them."""
    made = list(map(rendered, drawings))
    files = {path: content for _, own in made for path, content in own.items()}
    return files | {INDEX: index_text(entry for entry, _ in made)}


def rendered(drawing: Drawing) -> tuple[Entry, dict[str, str | bytes]]:
    """A figure's entry in the index, and its files."""
    plot, size = drawing.plot, drawing.plot.figure.get_size_inches().round(3).tolist()
    files = _files(drawing)
    *offered, phone = (path.removeprefix("figures/") for path in files)
    entry = {
        "name": plot.name,
        "title": plot.title,
        "caption": plot.caption,
        "footer": layout.footer_text(plot.figure),
        "beside": layout.beyond_footer(plot),
        "alt": plot.alt,
        "inches": size,
        "files": offered,
        "phone": phone,
        "options": {key: value for key, value in drawing.given.items() if key != "style"},
    }
    return entry, files


def _files(drawing: Drawing) -> dict[str, str | bytes]:
    """The images, the data, and last the version for phones, which rearranges the figure."""
    name, figure = drawing.plot.name, drawing.plot.figure
    files: dict[str, str | bytes] = {}
    with mpl.rc_context(drawing.settings):
        # It is laid out already, and doing so again for each format would double the time.
        _freeze(figure)
        # The report shows the PNG.
        for kind in dict.fromkeys(("png", *drawing.options.formats)):
            files[f"figures/{name}.{kind}"] = figure_bytes(figure, kind)
        files[f"figures/{name}.csv"] = frame_csv(drawing.plot.data)
        if figure.get_figwidth() > (width := layout.phone_width(figure)):
            layout.resize(figure, figure.get_figheight() - layout.margins(figure), width)
            lay_out(figure, drawing.options)
            _freeze(figure)
        dpi = min(_PHONE_DPI, _MOST_WEBP_PIXELS / max(figure.get_size_inches()))
        files[f"figures/{name}.phone.webp"] = figure_bytes(
            figure, "webp", dpi=dpi, pil_kwargs=_WEBP
        )
    return files


def _freeze(figure: Figure) -> None:
    with mpl.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)

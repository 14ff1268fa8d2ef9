"""The index: the verdicts of several studies on one page, and all their pages in one file."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Judged
from shufflelab.common.errors import InputError
from shufflelab.reporting.pages.claims import evidence_in, grouped
from shufflelab.reporting.pages.downloads import download, page_figures
from shufflelab.reporting.pages.study import TEMPLATES, indexes, warnings_of
from shufflelab.reporting.pages.terms import glossary
from shufflelab.reporting.tables.claims import claims_table
from shufflelab.reporting.tables.files import table_files

ARCHIVE = "reports.zip"
# A page that is opened from a disk cannot ask whether a file exists, but it can load an image.
_MARK = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>\n'
_FRONT_PAGE = (
    '<!doctype html><meta charset="utf-8"><title>shufflelab</title>'
    '<meta http-equiv="refresh" content="0; url=all/report.html">'
    '<a href="all/report.html">All studies and claims</a>\n'
)


@dataclass(frozen=True)
class Paragraph:
    """Part of the answer that opens the index."""

    text: str
    study: str = ""
    """The study that it rests on, if there is just one."""
    heading: str = ""
    """That of its section. The main result has none, and stands above the figure."""


def render_index(
    studies: Sequence[Results],
    claims: Sequence[Judged],
    answer: Sequence[Paragraph],
    destination: Path,
) -> dict[str, str | bytes]:
    """The table of claims, a page of them with the first study's first figure, and the archive."""
    pages = {study.name: _page_of(study) for study in studies}
    table = claims_table(claims)
    files = table_files(table)
    evidence = {study.name: evidence_in(*indexes(study.folder)) for study in studies}
    offered = {"CSV": "claims.csv", "LaTeX": "claims.tex"}
    texts = [*(paragraph.text for paragraph in answer), *table.frame["claim"]]
    texts += list(table.frame["measurement"])
    render = partial(
        TEMPLATES.get_template("index.html").render,
        answer=answer,
        studies=studies,
        warnings={study.name: warnings_of(study) for study in studies},
        figures=page_figures(indexes(studies[0].folder)[0])[:1],
        terms=glossary(texts, {}),
        groups=grouped(table.frame.itertuples(index=False), evidence),
        caption=table.caption,
        files=[download(label, name, files[name].encode()) for label, name in offered.items()],
    )
    packed = render(links={name: quote(f"../{name}/report.html") for name in pages}, archive="")
    archive = _zipped(
        {"index.html": _FRONT_PAGE, "all/report.html": packed, "all/index.svg": _MARK}
        | {f"{name}/report.html": page.read_text("utf-8") for name, page in pages.items()}
    )
    links = {name: quote(os.path.relpath(page, destination)) for name, page in pages.items()}
    page = render(links=links, archive=ARCHIVE, megabytes=len(archive) / 1e6)
    return {**files, "index.svg": _MARK, ARCHIVE: archive, "report.html": page}


def _page_of(study: Results) -> Path:
    page = study.folder / "report.html"
    if not all(path.is_file() for path in (page, *indexes(study.folder))):
        raise InputError(f"{study.folder} has no report. Make it: shufflelab plot {study.folder}")
    return page


def _zipped(files: dict[str, str]) -> bytes:
    """Without dates, equal pages are equal archives."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, text in files.items():
            entry = ZipInfo(f"reports/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, ZIP_DEFLATED)
    return content.getvalue()

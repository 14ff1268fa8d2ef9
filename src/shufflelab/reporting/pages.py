"""The HTML reports: a page for each study, and an index. Each is one file that needs no network."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import VERDICTS
from shufflelab.reporting import page_tables
from shufflelab.reporting.claims import COLUMNS, claims_table
from shufflelab.reporting.commands import commands
from shufflelab.reporting.contents import Reporter, missing_note, timing_warning
from shufflelab.reporting.downloads import download, downloads
from shufflelab.reporting.page_claims import SUMMARY, EvidenceFinder, PageClaim, grouped, tally
from shufflelab.reporting.page_figures import page_figures
from shufflelab.reporting.tables import table_files

_TEMPLATES = Environment(
    loader=PackageLoader("shufflelab.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
_TEMPLATES.filters |= {"thousands": "{:,}".format, "tally": tally}
_TEMPLATES.globals |= {
    "VERDICTS": VERDICTS,
    "ROWS_AT_FIRST": page_tables.ROWS_AT_FIRST,
    "LONG_CELL": page_tables.LONG_CELL,
}
_LOG_SHOWN = 20_000
# A page that is opened from a disk cannot ask whether the index exists, but it can load an image.
_INDEX_MARK = {"index.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>\n'}


@dataclass(frozen=True)
class Paragraph:
    """Part of the answer that opens the index."""

    text: str
    study: str = ""
    """The study that it rests on, if there is just one."""


def indexes(folder: Path) -> tuple[Path, Path]:
    """The files that list a result folder's figures and its tables."""
    return folder / "figures" / "index.json", folder / "tables" / "index.json"


def render_report(
    results: Results, reporter: Reporter, figures: Path, listed: Path, has_index: bool = False
) -> str:
    """`report.html`, from the index of the figures and that of the tables.

    With `has_index`, it links back to the index in `../all`.
    """
    tables, finder = page_tables.listed_tables(listed), EvidenceFinder(figures, listed)
    verdicts, failed = tables.pop("claims", None), tables.pop("failed", None)
    claims = [PageClaim(*row) for row in verdicts.rows] if verdicts else []
    cited = {evidence.anchor for evidence in map(finder.find, claims) if evidence}
    if SUMMARY.anchor in cited and "summary" not in tables:
        tables["summary"] = page_tables.summary_table(listed.parents[1])
    patterns = tables.get("patterns")
    if patterns and "hypothesis" in patterns.header and patterns.anchor not in cited:
        del tables["patterns"]
    else:
        patterns = None
    log = results.folder / "runs.log"
    return _TEMPLATES.get_template("study.html").render(
        results=results,
        has_index=has_index,
        introduction=reporter.introduction(results),
        warnings=_warnings(results),
        groups=grouped(claims),
        verdicts=verdicts,
        finders={claim.study: finder for claim in claims},
        cited=cited,
        figures=page_figures(figures),
        tables=list(tables.values()),
        failed=failed,
        log=log.read_text("utf-8", "replace") if log.is_file() else "",
        log_shown=_LOG_SHOWN,
        log_files=downloads({"The whole log": log}),
        runs=page_tables.runs_table(results, patterns) if len(results.ok) else None,
        commands=commands(results),
        facts=_facts(results),
        settings=yaml.safe_dump(
            results.study, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
    )


def render_index(
    studies: Sequence[Results], claims: pd.DataFrame, answer: Sequence[Paragraph], destination: Path
) -> dict[str, str]:
    """The table of claims, and a page of them that shows the first study's first figure."""
    table = claims_table(claims)
    files = table_files(table)
    rows = [PageClaim(*row) for row in claims[list(COLUMNS)].itertuples(index=False)]
    offered = {"CSV": "claims.csv", "LaTeX": "claims.tex"}
    page = _TEMPLATES.get_template("index.html").render(
        answer=answer,
        studies=studies,
        links={
            study.name: quote(os.path.relpath(study.folder / "report.html", destination))
            for study in studies
        },
        warnings={study.name: _warnings(study) for study in studies},
        figures=page_figures(indexes(studies[0].folder)[0])[:1],
        groups=grouped(rows),
        finders={study.name: EvidenceFinder(*indexes(study.folder)) for study in studies},
        caption=table.caption,
        files=[download(label, name, files[name].encode()) for label, name in offered.items()],
    )
    return files | _INDEX_MARK | {"report.html": page}


def _warnings(results: Results) -> list[str]:
    notes = [*results.provenance["warnings"], missing_note(results.runs)]
    return list(filter(None, [*notes, timing_warning(results.ok)]))


def _facts(results: Results) -> dict[str, str]:
    provenance = results.provenance
    return {
        "Created": provenance["created"],
        "Commit": provenance["commit"] or "unknown",
        "Machine": f"{provenance['machine']['name']}, {provenance['machine']['cores']} cores",
        "Packages": ", ".join(f"{n} {v}" for n, v in provenance["packages"].items()),
        **{
            f"Corpus {number}": f"{json.dumps(about['arguments'])}, SHA-256 {about['digest']}"
            for number, about in enumerate(provenance["corpora"].values(), 1)
        },
    }

"""A study's HTML report: one file that needs no network."""

from pathlib import Path

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import VERDICTS
from shufflelab.common.words import counted
from shufflelab.reporting import macros, origins, page_tables
from shufflelab.reporting.commands import commands
from shufflelab.reporting.contents import Reporter, missing_note, timing_warning
from shufflelab.reporting.downloads import downloads
from shufflelab.reporting.page_claims import SUMMARY, EvidenceFinder, PageClaim, grouped, tally
from shufflelab.reporting.page_figures import page_figures
from shufflelab.reporting.page_models import page_models
from shufflelab.reporting.terms import glossary

TEMPLATES = Environment(
    loader=PackageLoader("shufflelab.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
TEMPLATES.filters |= {"thousands": "{:,}".format, "tally": tally, "counted": counted}
TEMPLATES.globals |= {
    "VERDICTS": VERDICTS,
    "ROWS_AT_FIRST": page_tables.ROWS_AT_FIRST,
    "LONG_CELL": page_tables.LONG_CELL,
}
_LOG_SHOWN = 20_000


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
    log, introduction = results.folder / "runs.log", reporter.introduction(results)
    drawn = page_figures(figures)
    runs = page_tables.runs_table(results, patterns) if len(results.ok) else None
    texts = [results.study.get("description", ""), introduction.text]
    texts += [f"{claim.claim} {claim.measurement}" for claim in claims]
    texts += [figure.caption for figure in drawn]
    for table in filter(None, [*tables.values(), runs]):
        texts += [table.title, table.caption, *table.header]
    return TEMPLATES.get_template("study.html").render(
        results=results,
        has_index=has_index,
        introduction=introduction.text,
        terms=glossary(texts, introduction.glossary),
        warnings=warnings_of(results),
        groups=grouped(claims),
        verdicts=verdicts,
        finders={claim.study: finder for claim in claims},
        cited=cited,
        figures=drawn,
        tables=list(tables.values()),
        failed=failed,
        log=log.read_text("utf-8", "replace") if log.is_file() else "",
        log_shown=_LOG_SHOWN,
        log_files=downloads({"The whole log": log}),
        runs=runs,
        models=page_models(results, render_model),
        macros=downloads({"LaTeX macros": listed.parent / macros.FILE}),
        commands=commands(results),
        facts=origins.facts(results),
        downloaded_files=origins.downloaded_files(results),
        settings=yaml.safe_dump(
            results.study, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
    )


def render_model(**model: object) -> str:
    return TEMPLATES.get_template("run_model.html").render(**model)


def warnings_of(results: Results) -> list[str]:
    notes = [*results.provenance["warnings"], missing_note(results.runs)]
    return list(filter(None, [*notes, timing_warning(results.ok)]))

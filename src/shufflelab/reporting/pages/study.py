"""A study's HTML report: one file that needs no network."""

from functools import partial
from pathlib import Path

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from shufflelab.analysis.columns import STUDY
from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import VERDICTS
from shufflelab.common.words import counted, sentences
from shufflelab.reporting.contents import Introduction, Reporter, missing_note, timing_warning
from shufflelab.reporting.pages import origins
from shufflelab.reporting.pages import tables as page_tables
from shufflelab.reporting.pages.claims import SUMMARY_ANCHOR, evidence_in, grouped, tally
from shufflelab.reporting.pages.downloads import downloads, page_figures
from shufflelab.reporting.pages.models import page_models
from shufflelab.reporting.pages.terms import glossary
from shufflelab.reporting.tables import macros

TEMPLATES = Environment(
    loader=PackageLoader("shufflelab.reporting.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
TEMPLATES.filters |= {"thousands": "{:,}".format, "tally": tally, "counted": counted}
TEMPLATES.filters["yaml"] = partial(
    yaml.safe_dump, sort_keys=False, default_flow_style=None, allow_unicode=True
)
TEMPLATES.globals |= {
    "VERDICTS": VERDICTS,
    "ROWS_AT_FIRST": page_tables.ROWS_AT_FIRST,
    "LONG_CELL": page_tables.LONG_CELL,
}
_LOG_SHOWN = 20_000
_SIDE_BY_SIDE = "This page sets studies side by side, and pairs the runs that share their data."


def indexes(folder: Path) -> tuple[Path, Path]:
    """The files that list a result folder's figures and its tables."""
    return folder / "figures" / "index.json", folder / "tables" / "index.json"


def render_report(
    results: Results, reporter: Reporter, figures: Path, listed: Path, has_index: bool = False
) -> str:
    """`report.html`, from the index of the figures and that of the tables.

    With `has_index`, it links back to the index in `../all`.
    """
    tables = page_tables.listed_tables(listed)
    verdicts, failed = tables.pop("claims", None), tables.pop("failed", None)
    evidence = {results.name: evidence_in(figures, listed)}
    groups = grouped(verdicts.rows if verdicts else (), evidence)
    claims = [claim for group in groups for claim in group.claims]
    cited = {claim["anchor"] for claim in claims}
    if SUMMARY_ANCHOR in cited and "summary" not in tables:
        tables["summary"] = page_tables.summary_table(results, listed.parents[1])
    patterns = tables.get("patterns")
    if patterns and "hypothesis" in patterns.header and patterns.anchor not in cited:
        del tables["patterns"]
    else:
        patterns = None
    log, drawn, studies = results.folder / "runs.log", page_figures(figures), _studies(results)
    introduction = _introduction(studies, reporter)
    runs = page_tables.runs_table(results, patterns) if len(results.ok) else None
    texts = [results.study.description, introduction.text]
    texts += [f"{claim['claim']} {claim['measurement']}" for claim in claims]
    texts += [figure["caption"] for figure in drawn]
    for table in filter(None, [*tables.values(), runs]):
        texts += [table.title, table.caption, *table.header]
    return TEMPLATES.get_template("study.html").render(
        results=results,
        has_index=has_index,
        introduction=introduction.text,
        terms=glossary(texts, introduction.glossary),
        warnings=warnings_of(results),
        groups=groups,
        verdicts=verdicts,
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
        studies=studies,
        origins=origins,
    )


def _studies(results: Results) -> dict[str, Results]:
    """The study, or each of those that are set side by side, by name."""
    if not results.origins:
        return {results.name: results}
    firsts = results.runs.groupby(STUDY, sort=False)["run_id"].first()
    return {name: results.origins[run_id][0] for name, run_id in firsts.items()}


def _introduction(studies: dict[str, Results], reporter: Reporter) -> Introduction:
    """Studies side by side differ, so each has its own say."""
    if len(studies) == 1:
        return reporter.introduction(*studies.values())
    texts, terms = [_SIDE_BY_SIDE], dict[str, str]()
    for name, study in studies.items():
        own = reporter.introduction(study)
        texts.append(f"{name}: {own.text}")
        for term, definition in own.glossary.items():
            if terms.setdefault(term, definition) != definition:
                terms[f"{term} in {name}"] = definition
    return Introduction(sentences(*texts), terms)


def render_model(**model: object) -> str:
    return TEMPLATES.get_template("run_model.html").render(**model)


def warnings_of(results: Results) -> list[str]:
    notes = [*results.record.warnings, missing_note(results.runs)]
    return list(filter(None, [*notes, timing_warning(results.ok)]))

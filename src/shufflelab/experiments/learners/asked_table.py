"""A table that is asked for in Python, and not in the study file."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from shufflelab.analysis.pairing import with_accuracy, with_series
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import sweeps
from shufflelab.common.errors import InputError
from shufflelab.common.words import sentences
from shufflelab.entries.figures import no_such, parse_options
from shufflelab.entries.tables import TableOptions
from shufflelab.experiments.learners.measure_tables import absent_note, shaped_tables
from shufflelab.experiments.learners.references import Names
from shufflelab.reporting.contents import study_missing_note
from shufflelab.reporting.rankings import rank_entries
from shufflelab.reporting.tables.files import table_files

_NAME = "table"


def asked_table(results: Results, name: str | None, given: Mapping[str, Any]) -> pd.DataFrame:
    """See `StudyResults.table`."""
    options = _checked(results, name, given)
    table, *others = shaped_tables(results, _NAME, options)
    grids = [sweep.grid for sweep in sweeps(results)]
    if len(grids) > 1 and others and len(options.at.get("grid", grids)) > 1:
        raise InputError(
            f"at: this study has several grids ({', '.join(grids)}). "
            f"Choose one, as in at={{'grid': {grids[0]!r}}}."
        )
    if table.frame.empty:
        raise InputError(table.caption)
    missing = study_missing_note(results.runs)
    files, frame = table_files(table, missing), table.frame.rename_axis(index=None, columns=None)
    frame.attrs = {
        "caption": sentences(f"{table.title}.", table.caption, missing),
        "markdown": files[f"{table.name}.md"],
        "latex": files[f"{table.name}.tex"],
    }
    return frame


def _checked(results: Results, name: str | None, given: Mapping[str, Any]) -> TableOptions:
    if not results.kind.has_grids:
        raise InputError(f"The tables of a {results.study.kind} study have a fixed layout.")
    entries = results.study.tables
    if name is not None and name not in entries:
        raise InputError(f"name: {no_such(name, entries)}")
    stored = entries[name].model_dump(exclude_none=True) if name else {}
    options = parse_options(TableOptions, stored | dict(given))
    if options.kind == "ranks" or name in rank_entries(results):
        raise InputError("For ranks, call results.ranks().")
    runs = with_series(with_accuracy(results.runs))
    axes = results.record.axis_columns
    names = Names({*runs["learner"]}, {*runs["series"]}, axes, [*runs.select_dtypes("number")])
    try:
        names.check_table(_NAME, options)
    except ValueError as error:
        raise InputError(str(error)) from None
    if absent := absent_note(results, options):
        raise InputError(f"at: {absent}")
    return options

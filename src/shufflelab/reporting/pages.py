"""The self-contained HTML reports."""

import base64
import json
import os
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from shufflelab.analysis.results import Results
from shufflelab.common.files import read_json
from shufflelab.reporting.contents import Table, missing_note, timing_warning
from shufflelab.reporting.tables import table_files

_TEMPLATES = Environment(
    loader=PackageLoader("shufflelab.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_report(results: Results, folder: Path) -> dict[str, str]:
    """`report.html`, from the figures and tables already in `folder`."""
    page = _TEMPLATES.get_template("study.html").render(study=_view(results, folder))
    return {"report.html": page}


def render_index(folders: list[Path], claims: pd.DataFrame, destination: Path) -> dict[str, str]:
    """The table of claims, and one report over all the studies."""
    all_results = [Results.read(folder) for folder in folders]
    files = table_files(Table("claims", "Claims", "Verdicts on the claims tested.", claims))
    views = [
        _view(results, folder) | {"link": os.path.relpath(folder / "report.html", destination)}
        for results, folder in zip(all_results, folders, strict=True)
    ]
    cited = list(dict.fromkeys(claims["study"]))
    views.sort(
        key=lambda view: (view["name"] != "paper", [*cited, view["name"]].index(view["name"]))
    )
    page = _TEMPLATES.get_template("index.html").render(
        claims=claims.to_dict("records"), studies=views
    )
    return files | {"report.html": page}


def _view(results: Results, folder: Path) -> dict[str, Any]:
    provenance = results.provenance
    figures = read_json(folder / "figures" / "index.json")
    for figure in figures:
        image = (folder / "figures" / f"{figure['name']}.png").read_bytes()
        figure["source"] = f"data:image/png;base64,{base64.b64encode(image).decode()}"
    notes = [*provenance["warnings"], missing_note(results.runs), timing_warning(results.ok)]
    return {
        "name": results.name,
        "description": results.study.get("description", ""),
        "run_count": len(results.runs),
        "warnings": list(filter(None, notes)),
        "figures": figures,
        "tables": read_json(folder / "tables" / "index.json"),
        "facts": {
            "Created": provenance["created"],
            "Commit": provenance["commit"] or "unknown",
            "Machine": f"{provenance['machine']['name']}, {provenance['machine']['cores']} cores",
            "Packages": ", ".join(f"{n} {v}" for n, v in provenance["packages"].items()),
            **{
                f"Corpus {number}": f"{json.dumps(about['arguments'])}, SHA-256 {about['digest']}"
                for number, about in enumerate(provenance["corpora"].values(), 1)
            },
        },
        "resolved": yaml.safe_dump(
            results.study, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
    }

"""Commands that help to write a study."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.arguments import Overwrite
from shufflelab.common.errors import InputError, suggestion


def new(
    name: Annotated[str, typer.Argument(help="The study's name; .yaml is added.")],
    overwrite: Overwrite = False,
) -> None:
    """Write a commented study file that works as it is."""
    from shufflelab.common.bundle import BUNDLE
    from shufflelab.common.files import write_text
    from shufflelab.pipeline.study_files import check_name

    path = Path(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
    check_name(path.name.rpartition(".")[0])
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already. Choose another name, or pass --overwrite.")
    write_text(path, (BUNDLE / "config" / "template.yaml").read_text(encoding="utf-8"))
    print(f"Wrote {path}. Run it with: shufflelab run {shlex.quote(str(path))}")


def schema(
    kind: Annotated[
        str, typer.Argument(help="The kind of study, as under its key `kind`.")
    ] = "learners",
) -> None:
    """Print the JSON Schema of study files, for an editor."""
    from shufflelab.pipeline.experiments import EXPERIMENTS
    from shufflelab.pipeline.json_schema import json_schema

    if kind not in EXPERIMENTS:
        raise InputError(f"There is no kind of study {kind!r}. {suggestion(kind, EXPERIMENTS)}")
    print(json.dumps(json_schema(kind), indent=2))

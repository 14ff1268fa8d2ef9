"""Small commands: `new`, `schema`, `draw`, `compile` and `count-letters`."""

import io
import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from shufflelab.cli.arguments import Overwrite
from shufflelab.common.errors import InputError, suggestion

_MARK = "An automaton drawn by shufflelab"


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


def draw(
    pattern: Annotated[
        str,
        typer.Argument(
            help="A pattern, such as '(a|b|d)a(b|c)' or a:b, a model's .json file, or an "
            "automaton's .att or .dot file."
        ),
    ],
    alphabet: Annotated[str, typer.Option(help="Symbols besides the pattern's own.")] = "",
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of a model, the class to accept.")
    ] = None,
    output: Annotated[Path, typer.Option(help="The file to write: .pdf, .png or .svg.")] = Path(
        "automaton.pdf"
    ),
    overwrite: Overwrite = False,
) -> None:
    """Draw the automaton of a pattern or a model, as in Figure 1 of the paper."""
    import matplotlib as mpl

    from shufflelab.common.outputs import refuse_foreign, write_files
    from shufflelab.models.automata import automaton_to_draw
    from shufflelab.reporting.figures.automaton import draw_automaton
    from shufflelab.reporting.figures.style import rc_params

    if (kind := output.suffix[1:].lower()) not in ("pdf", "png", "svg"):
        raise InputError(f"--output: {output} must end in .pdf, .png or .svg.")
    refuse_foreign(output, overwrite, lambda path: _MARK.encode() in path.read_bytes())
    automaton, accepted = automaton_to_draw(pattern, alphabet, label)
    with mpl.rc_context(rc_params("paper")):
        figure = draw_automaton(automaton)
        content = io.BytesIO()
        figure.savefig(content, format=kind, metadata={"Title": _MARK})
    write_files(output.parent, {output.name: content.getvalue()})
    print(f"Wrote {output}" + (f", which accepts the class {accepted!r}" if accepted else ""))


def compile_learners() -> None:
    """Compile the built-in learners now, so that no command waits."""
    import numpy as np

    from shufflelab.data.builtin import walk
    from shufflelab.evaluation.estimators import warm_up_estimator
    from shufflelab.evaluation.registry import LEARNERS, import_path
    from shufflelab.toric import estimate_language, learn_grammar, slides

    for name, learner in LEARNERS.items():
        warm_up_estimator(import_path(name), learner.params)
    walk(np.ones((1, 1)), np.zeros(1))
    estimate_language(slides.SENTENCES, learn_grammar(slides.SENTENCES), steps=1)


def count_letters(
    archive: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="The NSF archive's Part1.zip.")
    ],
) -> None:
    """Print the letter counts that define the built-in corpus.

    They say how often each letter follows each other in the NSF abstracts of 1993.
    """
    from shufflelab.data.archive import verify
    from shufflelab.data.builtin import count_pairs
    from shufflelab.data.nsf import read_year

    verify(archive)
    abstracts, about = read_year(archive, 1993)
    follows = count_pairs(dict.fromkeys(abstracts))
    rows = ",\n".join(f'    "{letter}": {json.dumps(row)}' for letter, row in follows.items())
    print(f'{{\n  "measured_on": {json.dumps(about)},\n  "follows": {{\n{rows}\n  }}\n}}')

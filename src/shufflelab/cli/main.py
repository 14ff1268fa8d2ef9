"""The `shufflelab` command. Commands import their libraries when called, to keep --help quick."""

import io
import sys

import typer

from shufflelab.cli import learn, plot, predict, results, run, tools, toric
from shufflelab.cli.plain_command import PlainCommand
from shufflelab.common.messages import announce_compiling, plain_errors
from shufflelab.workflow.starter import collect_garbage_seldom

app = typer.Typer(
    help=(
        "Reproducible experiments on learning patterns in strings (shuffle ideals), and on toric "
        "grammars.\n\nA study is a YAML file that says which learners to compare, and on what "
        "data. Start with `shufflelab run` for a small one, or with `shufflelab learn FILE` for "
        "labelled strings of your own."
    ),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(run.run, tools.new, plot.plot, results.compare, results.reproduce, results.export),
    *(learn.learn, predict.predict, toric.toric),
    *(tools.draw, tools.schema, tools.count_letters),
):
    app.command(cls=PlainCommand)(command)
app.command("compile", cls=PlainCommand)(tools.compile_learners)


def main() -> None:
    collect_garbage_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    arguments, for_snakemake = sys.argv[1:], []
    if arguments[:1] == ["run"] and "--" in arguments:
        cut = arguments.index("--")
        arguments, for_snakemake = arguments[:cut], arguments[cut + 1 :]
    # typer has no option whose value may be left out.
    arguments = [
        "--recompute=" if word == "--recompute" and following.startswith("-") else word
        for word, following in zip(arguments, [*arguments[1:], "-"], strict=False)
    ]
    announce_compiling()
    with plain_errors():
        app(arguments, prog_name="shufflelab", obj=for_snakemake)

"""The `shufflelab` command. Commands import their libraries when called, to keep --help quick."""

import io
import sys

import typer

from shufflelab.cli import compare, export, learn, plot, predict, run, studies, tools, toric
from shufflelab.cli.messages import plain_errors

app = typer.Typer(
    help="Reproducible experiments on learning shuffle ideals and toric grammars.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(studies.new)
app.command()(compare.compare)
app.command()(plot.plot)
app.command()(export.export)
app.command()(learn.learn)
app.command()(predict.predict)
app.command()(toric.toric)
app.command()(tools.draw)
app.command()(studies.schema)
app.command()(tools.count_letters)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    arguments, for_snakemake = sys.argv[1:], []
    if arguments[:1] == ["run"] and "--" in arguments:
        cut = arguments.index("--")
        arguments, for_snakemake = arguments[:cut], arguments[cut + 1 :]
    with plain_errors():
        app(arguments, prog_name="shufflelab", obj=for_snakemake)

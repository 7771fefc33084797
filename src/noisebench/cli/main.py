"""The program's entry point."""

import atexit
import gc
import io
import sys

import typer

from noisebench.cli.commands import (
    bench,
    compare,
    compute,
    design,
    evaluate,
    hardware,
    inventory,
    leaks,
    papers,
    security,
)
from noisebench.errors import NoisebenchError

app = typer.Typer(
    help="Rerun the speeds, security levels and chip costs that LPN, LWE and LWR papers publish.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (papers, inventory, compute, bench, security, hardware, evaluate, design, compare, leaks):
    app.add_typer(group.commands)


def main() -> None:
    gc.set_threshold(100_000)  # at its default of 700, the collector doubles the time to read a large file of sets
    atexit.register(gc.freeze)  # or it would sweep every module again on the way out
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot encode
    try:
        app(prog_name="noisebench")
    except NoisebenchError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)

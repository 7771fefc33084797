"""The commands that gate on speed."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from noisebench.cli.commands.arguments import Json, Only
from noisebench.gate.defaults import FOLDER_TOLERANCE, SECONDS, TOLERANCE

commands = Typer()


class Figure(StrEnum):
    TIME = "time"
    INSTRUCTIONS = "instructions"
    CYCLES = "cycles"
    AREA = "area"
    SECURITY = "security"


Out = Annotated[
    Path | None, Option(metavar="DIR", help="Write compare.md, compare.json and compare.xml (JUnit) there.")
]
Repo = Annotated[Path | None, Option(metavar="DIR", help="A checkout of noisebench, or a folder of your own schemes.")]


@commands.command()
def compare(
    base: Annotated[str, Argument(metavar="BASE", help="A git revision, or a result folder.")],
    head: Annotated[str | None, Argument(metavar="[HEAD]", help="Another; by default the working tree.")] = None,
    repo: Repo = None,
    scheme: Only = None,
    impl: Only = None,
    operation: Only = None,
    without: Annotated[list[Figure] | None, Option(help="Leave this figure out; may be repeated.")] = None,
    tolerance: Annotated[
        float | None,
        Option(
            metavar="PERCENT", help=f"Slowdown to let pass: {TOLERANCE:.0%}, or {FOLDER_TOLERANCE:.0%} for folders."
        ),
    ] = None,
    seconds: Annotated[int, Option(min=0, help="Start no further timing processes after this long.")] = SECONDS,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Find what became slower, larger or different between two revisions, or two result folders."""
    from noisebench.cli import compare
    from noisebench.gate.sitting import Scope

    scope = Scope(*([word.lower() for word in words or []] for words in (scheme, impl, operation, without)))
    raise Exit(compare.compare(base, head, repo, scope, tolerance, seconds, out, as_json))


@commands.command()
def baseline(
    file: Annotated[Path, Argument(metavar="FILE", help="The baseline, a JSON file to commit.")],
    renew: Annotated[bool, Option("--renew", help="Write the present figures to it.")] = False,
    repo: Repo = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Check instruction counts, outputs and FPGA cycles against a baseline. Nothing is timed."""
    from noisebench.cli import compare

    raise Exit(compare.baseline(file, renew, repo, out, as_json))

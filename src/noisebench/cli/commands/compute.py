"""Commands that run a scheme."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from noisebench.cli.commands.arguments import Impl, IsaName, SchemeName, Words

commands = Typer()


@commands.command()
def run(
    scheme: SchemeName,
    input_file: Annotated[Path, Option("--input", metavar="FILE", help="A JSON object, or - for standard input.")],
    words: Words = None,
    impl: Impl = None,
    isa: IsaName = None,
    as_json: Annotated[bool, Option("--json", help="The answer is JSON either way.")] = False,
) -> None:
    """Do one computation, with JSON in and out. --impl model runs the Python model."""
    from noisebench.cli import compute

    compute.run(scheme, words or [], input_file, impl, isa)


@commands.command()
def stream(
    scheme: SchemeName,
    size: Annotated[str, Option("--bytes", metavar="N", help="How many, such as 1000000 or 2^30.")],
    words: Words = None,
    seed: Annotated[int, Option(min=0, help="Chooses the key. For statistical tests only: it is no secret.")] = 0,
    impl: Impl = None,
) -> None:
    """Write raw output, for PractRand and the like."""
    from noisebench.cli import compute

    compute.stream(scheme, words or [], size, seed, impl)

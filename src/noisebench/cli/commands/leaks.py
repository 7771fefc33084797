"""The command that looks for leaks."""

from typing import Annotated

from typer import Option, Typer

from noisebench.cli.commands.arguments import Json, Only, SchemeName, Where, Words
from noisebench.options import Containers

commands = Typer()


@commands.command()
def leaks(
    scheme: SchemeName,
    words: Words = None,
    impl: Annotated[list[str] | None, Option(metavar="KIND", help="fast by default; may be repeated.")] = None,
    isa: Only = None,
    compiler: Annotated[list[str] | None, Option(metavar="NAME", help="Only gcc, or only clang.")] = None,
    level: Annotated[
        list[str] | None, Option("--level", "-O", metavar="0|1|2|3|s", help="2, 3 and s by default.")
    ] = None,
    operation: Only = None,
    seconds: Annotated[float, Option(help="CPU time of the timing test, for each operation of each build.")] = 0.5,
    containers: Where = Containers.AUTO,
    as_json: Json = False,
) -> None:
    """Look for branches, addresses, divisions and times that depend on a secret, under GCC and Clang."""
    from noisebench.cli import leaks

    leaks.leaks(
        scheme,
        words or [],
        impl or [],
        isa or [],
        compiler or [],
        level or [],
        operation or [],
        seconds,
        containers,
        as_json,
    )

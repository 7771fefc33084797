"""The command that times a scheme."""

from typing import Annotated

from typer import Option, Typer

from noisebench.cli.commands.arguments import IsaName, Json, SchemeName, Where, Words
from noisebench.options import Containers

commands = Typer()


@commands.command()
def bench(
    scheme: SchemeName,
    words: Words = None,
    impl: Annotated[list[str] | None, Option(metavar="KIND", help="Only this one; may be repeated.")] = None,
    operation: Annotated[list[str] | None, Option(metavar="NAME", help="Only this one; may be repeated.")] = None,
    isa: IsaName = None,
    threads: Annotated[int, Option(min=1, max=64)] = 1,
    containers: Where = Containers.AUTO,
    as_json: Json = False,
) -> None:
    """Verify and time a scheme's implementations, interleaved with OpenSSL's ChaCha20 and AES."""
    from noisebench.cli import bench

    bench.bench(scheme, words or [], impl or [], operation or [], isa, threads, containers, as_json)

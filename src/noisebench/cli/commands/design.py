"""Commands that search for parameters and start a scheme."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from noisebench.cli.commands.arguments import Impl, Json, Model, SchemeName, Where
from noisebench.options import Containers, CostModel
from noisebench.search import ESTIMATE_SECONDS, FINALISTS

commands = Typer()


@commands.command()
def search(
    scheme: SchemeName,
    security: Annotated[float, Option(metavar="BITS", help="The level to reach against every attack that we know.")],
    words: Annotated[list[str] | None, Argument(metavar="[k=v]...", help="Parameters to hold fixed.")] = None,
    cost_model: Model = CostModel.MATZOV,
    max_key: Annotated[str | None, Option(metavar="BYTES", help="Such as 1024 or 4KiB.")] = None,
    max_output: Annotated[str | None, Option(metavar="BYTES", help="Of a block, ciphertext or commitment.")] = None,
    max_memory: Annotated[str | None, Option(metavar="BYTES", help="Of the expanded key and the state.")] = None,
    impl: Impl = None,
    operation: Annotated[str | None, Option(metavar="NAME", help="The one to make fast.")] = None,
    finalists: Annotated[int, Option(metavar="N", help="How many sets to measure.")] = FINALISTS,
    seconds: Annotated[float, Option(min=0, max=86400, help="Stop estimating after this long.")] = ESTIMATE_SECONDS,
    containers: Where = Containers.AUTO,
    as_json: Json = False,
) -> None:
    """Find the fastest parameter sets that reach a security level."""
    from noisebench.cli import search
    from noisebench.parameters import parse_words
    from noisebench.search.goal import Goal

    goal = Goal(
        scheme=scheme,
        security=security,
        cost_model=cost_model,
        fixed=dict(parse_words(words or [])),
        max_key_bytes=search.size_in_bytes("--max-key", max_key),
        max_output_bytes=search.size_in_bytes("--max-output", max_output),
        max_memory_bytes=search.size_in_bytes("--max-memory", max_memory),
        impl=impl,
        operation=operation,
    )
    search.search(goal, containers, finalists, seconds, as_json)


@commands.command()
def new(
    name: Annotated[str, Argument(metavar="NAME", help="Letters, digits, - and _.")],
    into: Annotated[
        Path | None, Option(metavar="DIR", help="./NAME by default, and ~/noisebench-schemes/NAME from the checkout.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a small working scheme into a folder of your own, where every command finds it."""
    from noisebench.cli import scaffold

    scaffold.new(name, into, as_json)


@commands.command()
def folders(
    add: Annotated[Path | None, Option(metavar="DIR", help="Trust this folder: commands will run its code.")] = None,
    remove: Annotated[Path | None, Option(metavar="DIR", help="Forget this folder. Its files stay.")] = None,
    as_json: Json = False,
) -> None:
    """List the registered folders of your own schemes, or change the list."""
    from noisebench.cli import scaffold

    scaffold.folders(add, remove, as_json)

"""Commands about the papers and their results."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from noisebench.cli.commands.arguments import (
    EffortOption,
    EstimatorFolder,
    Json,
    Profile,
    Where,
)
from noisebench.layout import DEFAULT_OUT
from noisebench.options import Containers, PartName

commands = Typer()


@commands.command()
def reproduce(
    papers: Annotated[list[str] | None, Argument(metavar="[PAPER]...", help="All of them, if none is named.")] = None,
    effort: Annotated[EffortOption, Option(case_sensitive=False, help="full takes more samples.")] = EffortOption.QUICK,
    out: Annotated[Path, Option(metavar="DIR", help="Where the results and the report go.")] = DEFAULT_OUT,
    containers: Where = Containers.AUTO,
    profile: Profile = "local",
    lattice_estimator: EstimatorFolder = None,
    as_json: Json = False,
    without: Annotated[
        list[PartName] | None, Option(case_sensitive=False, help="Leave this out; may be repeated.")
    ] = None,
    shards: Annotated[int | None, Option(min=1, max=1024, help="Jobs for each attack: 1 locally, and else 4.")] = None,
) -> None:
    """Build, verify and measure, give every published claim a verdict, and write the report."""
    from noisebench.cli import reproduce
    from noisebench.plan import Settings

    settings = {
        "papers": papers or [],
        "effort": effort.value,
        "out": out,
        "containers": containers,
        "lattice_estimator": lattice_estimator,
        "without": without or [],
        "shards": shards or (1 if profile == "local" else 4),
    }
    reproduce.reproduce(Settings.model_validate(settings), profile, as_json)


@commands.command()
def report(
    folder: Annotated[Path, Argument(metavar="DIR|BUNDLE")],
    as_json: Json = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where a bundle is unpacked; by default, beside it.")
    ] = None,
) -> None:
    """Draw the report again from a folder of results, or from a bundle. Nothing is built or measured."""
    from noisebench.cli import evaluate, reproduce

    folder = reproduce.unpacked(folder, out)
    (evaluate if evaluate.holds_evaluation(folder) else reproduce).report(folder, as_json)


@commands.command()
def archive(
    folder: Annotated[Path, Argument(metavar="DIR")],
    output: Annotated[Path | None, Option(metavar="FILE", help="DIR.zip by default.")] = None,
    as_json: Json = False,
) -> None:
    """Write the results, the pins, the source revision and the report as one checksummed bundle."""
    from noisebench.cli import reproduce

    reproduce.archive(folder, output, as_json)


@commands.command()
def explain(
    claim_id: Annotated[str, Argument(metavar="CLAIM_ID", help="An id from the report or claims.csv.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder that reproduce wrote.")] = DEFAULT_OUT,
    as_json: Json = False,
) -> None:
    """Trace a claim to its formula, or to its samples, flags and machine."""
    from noisebench.cli import explain

    explain.explain(claim_id, out, as_json)

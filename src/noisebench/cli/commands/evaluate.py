"""The command that evaluates parameter sets."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from noisebench.cli.commands.arguments import AttackSeconds, EstimatorFolder, Impl, Json, Model, Where
from noisebench.layout import DEFAULT_OUT
from noisebench.options import ATTACK_SECONDS, Containers, CostModel

commands = Typer()


@commands.command()
def evaluate(
    source: Annotated[
        str, Argument(metavar="FILE|SCHEME", help="A CSV, TSV, XLSX or YAML file; or a scheme or problem.")
    ],
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[k=v]...", help="A value, a list (1,2,4) or a range (32..128:8). Fills a file's empty cells."
        ),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where the results and the report go.")] = DEFAULT_OUT / "evaluate",
    cost_model: Model = CostModel.MATZOV,
    estimates_only: Annotated[bool, Option("--estimates-only", help="Build and time nothing.")] = False,
    published: Annotated[bool, Option(help="Set the scheme's published sets beside yours.")] = True,
    impl: Impl = None,
    operation: Annotated[str | None, Option(metavar="NAME", help="The one to plot; by default the first.")] = None,
    hardware: Annotated[bool, Option("--hardware", help="Add FPGA cycles and resources.")] = False,
    device: Annotated[str | None, Option(metavar="opencl|cuda", help="Add GPU timings.")] = None,
    containers: Where = Containers.AUTO,
    profile: Annotated[
        str | None, Option(metavar="NAME", help="Run as Snakemake jobs under this profile: local, slurm, or a folder.")
    ] = None,
    lattice_estimator: EstimatorFolder = None,
    seconds: AttackSeconds = ATTACK_SECONDS,
    as_json: Json = False,
) -> None:
    """Check, build, verify, time and estimate your own parameter sets, and write their report and LaTeX."""
    from noisebench.evaluate.sets import read_sets
    from noisebench.parameters import parse_words

    given = read_sets(source, parse_words(words or []))  # first, so that bad input is refused at once

    from noisebench.cli import evaluate
    from noisebench.evaluate.records import Options

    options = Options(
        cost_model=cost_model,
        estimates_only=estimates_only,
        published=published,
        impl=impl,
        operation=operation,
        hardware=hardware,
        device=device,
        containers=containers,
        profile=profile,
    )
    evaluate.evaluate(given, out, options, lattice_estimator, seconds, as_json)

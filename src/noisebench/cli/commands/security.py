"""Commands that estimate and mount attacks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from noisebench.cli.commands.arguments import AttackSeconds, EstimatorFolder, Json, Model, Where, Words
from noisebench.options import ATTACK_SECONDS, Containers, CostModel

commands = Typer()


@commands.command()
def estimate(
    subject: Annotated[str, Argument(metavar="SCHEME|lwe|lwr|lpn")],
    words: Words = None,
    cost_model: Model = CostModel.MATZOV,
    lattice_estimator: EstimatorFolder = None,
    seconds: AttackSeconds = ATTACK_SECONDS,
    verbose: Annotated[bool, Option("--verbose", help="Give each attack's source and assumptions.")] = False,
    as_json: Json = False,
) -> None:
    """Estimate what every attack that we know would cost."""
    from noisebench.cli import security

    security.estimate(subject, words or [], cost_model, lattice_estimator, seconds, verbose, as_json)


@commands.command()
def attack(
    name: Annotated[str, Argument(metavar="NAME", help="An attack from `noisebench list`.")],
    words: Annotated[list[str] | None, Argument(metavar="[k=v]...", help="Changes to its toy instance.")] = None,
    seed: Annotated[int, Option(min=0, max=2**63 - 1, help="Chooses the instance.")] = 0,
    keystream: Annotated[Path | None, Option(metavar="FILE", help="Attack these raw bytes instead.")] = None,
    control: Annotated[bool, Option("--control", help="Use an instance on which it must fail.")] = False,
    budget: Annotated[float, Option(metavar="SECONDS", min=0, max=1e8, help="Give up after this long.")] = 600,
    containers: Where = Containers.OFF,
    as_json: Json = False,
) -> None:
    """Mount an attack, and set its cost beside the prediction."""
    from noisebench.cli import security
    from noisebench.estimators.attack import Setting
    from noisebench.machine import usable_cpus

    setting = Setting(seed, control, keystream, budget, len(usable_cpus()), containers)
    security.attack(name, words or [], setting, as_json)

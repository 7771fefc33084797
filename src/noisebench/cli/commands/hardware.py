"""The command that runs one FPGA core."""

from typing import Annotated

from typer import Argument, Option, Typer

from noisebench.cli.commands.arguments import EffortOption, Json, Where
from noisebench.options import Containers

commands = Typer()


@commands.command()
def hardware(
    core: Annotated[str | None, Argument(metavar="[CORE]", help="Without one, the cores are listed.")] = None,
    variants: Annotated[list[str] | None, Argument(metavar="[VARIANT]...", help="All, if none is named.")] = None,
    effort: Annotated[
        EffortOption, Option(case_sensitive=False, help="full maps and routes large designs too.")
    ] = EffortOption.QUICK,
    synthesise: Annotated[bool, Option(help="Count resources.")] = True,
    route: Annotated[bool, Option(help="Find the clock rate, at full effort.")] = True,
    containers: Where = Containers.AUTO,
    as_json: Json = False,
) -> None:
    """Check an FPGA core against the model, and give its cycles, resources and clock rate."""
    from noisebench.cli import hardware

    if core is None:
        hardware.list_cores(as_json)
        return
    skipped = {stage for stage, wanted in {"synthesise": synthesise, "route": route}.items() if not wanted}
    hardware.hardware(core, variants or [], effort.value, skipped, containers, as_json)

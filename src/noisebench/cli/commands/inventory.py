"""Commands that say what there is."""

from typing import Annotated

from typer import Argument, Typer

from noisebench.cli.commands.arguments import Json

commands = Typer()


@commands.command()
def doctor(as_json: Json = False) -> None:
    """Say what can run here, and what is missing."""
    from noisebench.cli import doctor

    doctor.doctor(as_json)


@commands.command("list")
def list_(scheme: Annotated[str | None, Argument(metavar="[SCHEME]")] = None, as_json: Json = False) -> None:
    """List the papers and schemes, or one scheme's implementations and parameter sets."""
    from noisebench.cli import listing

    listing.show(scheme, as_json)

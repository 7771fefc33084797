"""Commands that search for parameters and start a scheme."""

from typer import Typer

commands = Typer()

"""The command that evaluates parameter sets."""

from typer import Typer

commands = Typer()

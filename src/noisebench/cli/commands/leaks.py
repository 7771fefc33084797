"""The command that looks for leaks."""

from typer import Typer

commands = Typer()

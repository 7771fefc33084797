"""The command that gates on speed."""

from typer import Typer

commands = Typer()

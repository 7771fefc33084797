"""Arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from noisebench.options import Containers, CostModel


class EffortOption(StrEnum):
    QUICK = "quick"
    FULL = "full"


SchemeName = Annotated[str, Argument(metavar="SCHEME", help="A name from `noisebench list`.")]
Words = Annotated[
    list[str] | None, Argument(metavar="[k=v]...", help="Changes to the main parameter set; set=NAME starts elsewhere.")
]
Impl = Annotated[str | None, Option(metavar="KIND", help="ref, paper, fast (the default), and so on.")]
IsaName = Annotated[str | None, Option("--isa", metavar="NAME", help="Force an instruction set.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
EstimatorFolder = Annotated[
    Path | None, Option("--lattice-estimator", metavar="DIR", help="Your copy of it, for a second opinion.")
]
Where = Annotated[Containers, Option(case_sensitive=False, help="auto uses Docker if its engine answers.")]
Only = Annotated[list[str] | None, Option(metavar="NAME", help="Only this one; may be repeated.")]
Model = Annotated[CostModel, Option(case_sensitive=False, help="For lattice reduction.")]
AttackSeconds = Annotated[float, Option(min=0.001, max=86400, help="CPU time for each of lattice-estimator's attacks.")]
Profile = Annotated[str, Option(metavar="NAME", help="A Snakemake profile: local, slurm, or a folder.")]

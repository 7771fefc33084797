"""The kinds of result that a chapter holds besides CPU timings and security. `--without` leaves one out."""

import importlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from noisebench.catalog import Paper
from noisebench.evidence import Evidence
from noisebench.exhibits import Exhibit
from noisebench.options import PartName

if TYPE_CHECKING:
    from noisebench.plan import Plan

# Each module has a `PART`.
MODULES = {
    PartName.HARDWARE: "noisebench.fpga.part",
    PartName.GPU: "noisebench.gpu.part",
    PartName.LEAKS: "noisebench.leaks.part",
    PartName.SEARCH: "noisebench.search.part",
}


class Part:
    def plan(self, plan: "Plan", paper: Paper) -> list[Path]:
        """Adds its jobs, with tools from `plan.sandbox_for`. What it returns comes back as `Evidence.files(name)`."""
        raise NotImplementedError

    def exhibits(self, paper: Paper, evidence: Evidence) -> Iterable[Exhibit]:
        """What the chapter shows of it, after the paper's own tables and figures."""
        return []

    def failed_checks(self, evidence: Evidence) -> Iterable[str]:
        """Any of these makes the run exit with 1."""
        return []


def parts(names: Iterable[str]) -> dict[str, Part]:
    return {name: importlib.import_module(MODULES[PartName(name)]).PART for name in names}

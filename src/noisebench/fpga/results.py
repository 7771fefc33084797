"""A variant's figures, as rules and tables read them. None is given for a variant that failed a check."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from noisebench.evidence import Evidence, Missing
from noisebench.fpga.core import Family
from noisebench.fpga.records import Area, Routing, Simulation, Step, Synthesis
from noisebench.options import PartName

RECORDS: dict[str, type[Step]] = {"simulate": Simulation, "synthesise": Synthesis, "route": Routing}
Row = dict[str, str | int | float]


@dataclass
class Figures:
    """Each accessor raises `Missing`, with the reason, where there is no figure."""

    simulation: Simulation
    syntheses: dict[Family, Synthesis] = field(default_factory=dict)
    routing: Routing | None = None

    @property
    def name(self) -> str:
        return f"{self.simulation.core} {self.simulation.variant}"

    @property
    def steps(self) -> list[Step]:
        return [self.simulation, *self.syntheses.values(), *([self.routing] if self.routing else [])]

    @property
    def fault(self) -> str:
        """Why nothing may be published, or nothing."""
        if self.simulation.status != "ok":
            return f"{self.simulation.status} in simulation: {self.simulation.reason}"
        broken = [one for one in self.syntheses.values() if one.status == "failed"]
        return f"failed on {broken[0].family}: {broken[0].reason}" if broken else ""

    def _sound(self) -> None:
        if self.fault:
            raise Missing(f"{self.name} {self.fault}")

    def cycles(self, operation: str) -> int | float:
        self._sound()
        return self.simulation.cycles[operation]

    def area(self, family: Family) -> Area:
        self._sound()
        if family not in self.syntheses:
            raise Missing(f"{self.name} is synthesised for {family} only at full effort")
        if not (area := (one := self.syntheses[family]).area):
            raise Missing(f"{self.name} on {family}: {one.status}: {one.reason}")
        return area

    def megahertz(self) -> float:
        """Routed on an ECP5, which stands in for the papers' chips."""
        self._sound()
        if not self.routing:
            raise Missing(f"{self.name} is routed only at full effort")
        if not self.routing.megahertz:
            raise Missing(f"{self.name} on ecp5: {self.routing.status}: {self.routing.reason}")
        return self.routing.megahertz

    def mappings(self) -> Iterator[Row]:
        """For each family: its resources, and the clock rate if it was routed."""
        mapped: dict[Family, Synthesis | Routing] = {**self.syntheses}
        if self.routing:
            mapped["ecp5"] = self.routing
        for family, step in mapped.items():
            row: Row = {"family": family, "status": f"{step.status}: {step.reason}" if step.reason else step.status}
            row |= step.area.model_dump(exclude={"cells"}) if step.area else {}
            yield row | ({"mhz": round(step.megahertz, 1)} if isinstance(step, Routing) and step.megahertz else {})

    def rows(self) -> list[Row]:
        """Those of hardware.csv."""
        subject: Row = {"core": self.simulation.core, "variant": self.simulation.variant}
        if self.fault:
            return [subject | {"status": self.fault}]
        unmapped: Row = {"status": "simulated only"}
        return [
            subject | {"operation": operation, "cycles": cycles} | mapping
            for mapping in list(self.mappings()) or [unmapped]
            for operation, cycles in self.simulation.cycles.items()
        ]


def gather(paths: Iterable[Path]) -> dict[tuple[str, str], Figures]:
    """By core and variant. Each record lies in a folder named after its stage, and a simulation comes first."""
    found: dict[tuple[str, str], Figures] = {}
    for step in (RECORDS[path.parent.name].load(path) for path in paths):
        match step:
            case Simulation():
                found[step.core, step.variant] = Figures(step)
            case Synthesis():
                found[step.core, step.variant].syntheses[step.family] = step
            case Routing():
                found[step.core, step.variant].routing = step
    return found


def figures(evidence: Evidence, core: str, variant: str) -> Figures:
    found = gather(path for path in evidence.files(PartName.HARDWARE) if path.name.startswith(f"{core}.{variant}."))
    if not found:
        raise Missing(f"needs the core {core}, variant {variant}")
    return found[core, variant]

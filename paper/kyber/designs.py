"""Our FPGA designs in the paper's terms: shares of its chip, and the times of its three systems."""

from dataclasses import dataclass

from noisebench.evidence import Evidence
from noisebench.fpga.results import Figures, figures
from noisebench.hardware.kyber_ntt.core import MAIN, unit

from .experiments import profiled
from .shares import PAPER_PARTS, Profile

# The ZedBoard's chip.
XC7Z020 = {"lut": 53_200, "ff": 106_400, "dsp": 220, "bram": 280}
RESOURCES = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM18"}

SOFTWARE, OFFLOADED, WHOLE = "software-only", "ntt-offloaded", "all-in-hardware"
# The paper gives no clock rate, and we have no board. These are the rates that the cores are built to pass on an ECP5.
ASSUMED_MHZ = {OFFLOADED: 100, WHOLE: 60}


def ntt_unit(evidence: Evidence, butterflies: int = MAIN) -> Figures:
    return figures(evidence, "kyber-ntt", unit(butterflies).name)


def encaps_core(evidence: Evidence) -> Figures:
    return figures(evidence, "kyber-encaps", "kyber")


def system(evidence: Evidence, name: str) -> Figures:
    return figures(evidence, "kyber-system", name)


def with_transfers(ntt: Figures, operation: str) -> int | float:
    return ntt.cycles("load") + ntt.cycles(operation) + ntt.cycles("unload")


def counts(design: Figures) -> dict[str, int]:
    return design.area("xc7").model_dump(include=set(XC7Z020))


def chip_shares(design: Figures) -> dict[str, float]:
    """In percent."""
    used = counts(design)
    return {resource: 100 * used[resource] / available for resource, available in XC7Z020.items()}


@dataclass(frozen=True)
class Times:
    """Of some encapsulations, in ms. The host's part is measured on this CPU, and the FPGA's is modelled."""

    evidence: Evidence
    runs: int

    def host(self, name: str) -> float:
        if name == WHOLE:
            return 0
        whole = self.runs * self.evidence.timing("profile", profiled("ref", "encaps")).nanoseconds.median / 1e6
        return whole if name == SOFTWARE else whole * (1 - self.transforms_share() / 100)

    def transforms_share(self) -> float:
        return Profile.of(self.evidence, "ref", ["encaps"]).share(PAPER_PARTS["ntt"]).median

    def fpga(self, name: str) -> float:
        if name == SOFTWARE:
            return 0
        return self.runs * system(self.evidence, name).cycles("encaps") / ASSUMED_MHZ[name] / 1e3

    def total(self, name: str) -> float:
        return self.fpga(name) + self.host(name)

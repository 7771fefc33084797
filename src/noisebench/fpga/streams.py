"""Checks a core with AXI-Stream ports against the model's answers, with the bench in hardware/common/tb."""

from collections.abc import Sequence
from dataclasses import dataclass

from noisebench.files import ROOT
from noisebench.fpga.core import Mismatch
from noisebench.fpga.simulate import Simulator

BENCH = ROOT / "hardware" / "common" / "tb" / "stream_bench.py"


@dataclass(frozen=True)
class Transfer:
    """One job. Words are little-endian, and tlast marks the last one each way."""

    given: bytes
    expected: bytes


@dataclass(frozen=True)
class Stamps:
    """The cycle in which each word moved, for a job that ran alone and was never held up."""

    taken: list[int]
    sent: list[int]

    @property
    def cycles(self) -> int:
        """From the first input word to the last output word, both included."""
        return self.sent[-1] - self.taken[0] + 1


def compare(what: str, got: bytes, expected: bytes) -> None:
    for index, (ours, right) in enumerate(zip(got, expected, strict=False)):
        if ours != right:
            raise Mismatch(f"{what}: byte {index} is {ours:#04x}, and the model has {right:#04x}")
    if len(got) != len(expected):
        raise Mismatch(f"{what}: {len(got)} bytes came, and the model has {len(expected)}")


def check_streams(
    simulator: Simulator, jobs: Sequence[Transfer], stressed: int = 3, patience: int = 100_000
) -> list[Stamps]:
    """Runs every job alone. The first `stressed` also run back to back, under back-pressure, and after resets.

    A core that moves no word for `patience` cycles has failed.
    """
    stimulus = [{"given": job.given.hex(), "size": len(job.expected)} for job in jobs]
    runs = simulator.cocotb(BENCH, {"jobs": stimulus, "stressed": stressed, "patience": patience})
    for run in runs:
        compare(f"job {run['job']}, {run['condition']}", bytes.fromhex(run["output"]), jobs[run["job"]].expected)
    return [Stamps(run["taken"], run["sent"]) for run in runs[: len(jobs)]]

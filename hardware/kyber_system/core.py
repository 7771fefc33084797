"""The paper's two systems with an FPGA. The third, software only, is `ref` as `bench` times it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import mean

from noisebench.files import ROOT
from noisebench.fpga.core import Core, Mismatch, Variant, core
from noisebench.fpga.simulate import Simulator
from noisebench.fpga.streams import Transfer, compare
from noisebench.hardware.kyber_ntt.core import unit
from noisebench.impls.kyber.model import KyberModel
from noisebench.impls.kyber.parameters import SEED_BYTES, KyberParameters

TB = Path(__file__).parent / "tb"
BENCH = [TB / "host.cpp", TB / "system.h"]
IMPLS = ROOT / "impls"
HOST_CODE = {
    "ntt-offloaded": [
        TB / "ntt_offloaded.c",
        *(IMPLS / "kyber/ref" / name for name in ("poly.c", "reduce.c", "sample.c")),
    ],
    "all-in-hardware": [TB / "all_in_hardware.c"],
}
RUNS = 20  # as in the paper's Figure 4, each with a key of its own


def run_system(simulator: Simulator, jobs: Sequence[Transfer], round3: bool = True) -> dict[str, int | float]:
    """Checks each job, from ek || m to K || c. Returns mean cycles: all, and those that move a word in or out."""
    flags = [f"-DROUND3={round3:d}", f"-I{IMPLS}", f"-I{IMPLS / 'common'}"]
    program = simulator.program(BENCH, HOST_CODE[simulator.variant.name], flags)
    answers = [line.split() for line in simulator.run(program, "\n".join(job.given.hex() for job in jobs)).splitlines()]
    if len(answers) != len(jobs):
        raise Mismatch(f"{len(answers)} of {len(jobs)} encapsulations were answered")
    for number, (job, answer) in enumerate(zip(jobs, answers, strict=True)):
        compare(f"encapsulation {number}", bytes.fromhex(answer[0]), job.expected)
    operations = enumerate(("encaps", "load", "unload"), 1)
    return {operation: mean(int(answer[column]) for answer in answers) for column, operation in operations}


class SystemCore(Core):
    def variants(self) -> list[Variant]:
        """Resources and clock rates are those of the cores inside, and are not found again."""
        inside = {"ntt-offloaded": unit(), "all-in-hardware": core("kyber-encaps").variant("kyber")}
        unmapped: dict[str, object] = {"synthesise": {}, "netlist": {}, "route": None}
        return [variant.model_copy(update=unmapped | {"name": name}) for name, variant in inside.items()]

    def bench_files(self) -> Iterable[Path]:
        return [*BENCH, IMPLS / "kyber/ref/kem.c", *(file for files in HOST_CODE.values() for file in files)]

    def check(self, variant: Variant, simulator: Simulator) -> dict[str, int | float]:
        p, rng = KyberParameters.read({"k": 3}), Random(0)
        model, jobs = KyberModel(p, round3=True), []
        for _ in range(RUNS):
            d, z, m = (rng.randbytes(SEED_BYTES) for _ in range(3))
            ek = model.keygen(d, z)[: p.ek_bytes]
            jobs.append(Transfer(ek + m, model.encaps(ek, m)))
        return run_system(simulator, jobs)

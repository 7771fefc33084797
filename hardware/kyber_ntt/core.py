"""The unit's sizes, and its check against the model's transforms, which use no butterflies."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from noisebench.fpga.core import Core, Mismatch, Variant
from noisebench.fpga.simulate import Simulator
from noisebench.fpga.streams import Stamps, Transfer, check_streams
from noisebench.impls.kyber import ring
from noisebench.impls.kyber.parameters import N, Q
from noisebench.impls.kyber.ring import Polys
from noisebench.parameters import Parameters

RTL = Path(__file__).parent / "rtl"
MODULES = ("field_pkg", "multiplier", "butterfly", "ntt_twiddles", "ntt_ram", "ntt_schedule", "ntt")
COMMANDS = ("ntt", "intt")
MAIN = 4
SWEEP = (2, 4, 8, 16)


def unit(butterflies: int = MAIN) -> Variant:
    main = butterflies == MAIN
    return Variant(
        name=f"{butterflies}-butterflies",
        top="kyber_ntt",
        sources=[RTL / f"kyber_{module}.sv" for module in MODULES],
        parameters={"BUTTERFLIES": butterflies},
        optimise=False,
        synthesise={"xc7": "quick" if main else "full"},
        netlist={"xc7": "full"} if main else {},
        route="full",
    )


def transfer(operation: str, operand: Polys, result: Polys) -> Transfer:
    command = COMMANDS.index(operation).to_bytes(4, "little")
    return Transfer(command + operand.astype("<u2").tobytes(), result.astype("<u2").tobytes())


def _jobs() -> Iterator[Transfer]:
    """The two directions in turn: on random operands, and on those whose sums and differences are extreme."""
    rng = np.random.default_rng(0)
    for f in (*rng.integers(Q, size=(2, N)), np.full(N, Q - 1), rng.choice([0, 1, Q - 1], N), np.zeros(N, np.int64)):
        yield transfer("ntt", f, ring.ntt(f))
        yield transfer("intt", f, ring.intt(f))


def phases(runs: Sequence[Stamps]) -> tuple[int, int, int]:
    """The cycles to load, transform and unload, which add up to the whole job. No operand may change them."""
    found = {
        (run.taken[-1] - run.taken[0] + 1, run.sent[0] - run.taken[-1] - 1, run.sent[-1] - run.sent[0] + 1)
        for run in runs
    }
    if len(found) != 1:
        raise Mismatch(f"the cycles to load, transform and unload depend on the operand: {sorted(found)}")
    return found.pop()


class NttCore(Core):
    def variants(self) -> list[Variant]:
        return [unit(), *(unit(butterflies) for butterflies in SWEEP if butterflies != MAIN)]

    def variants_for(self, scheme: str, p: Parameters) -> list[Variant]:
        return [unit()]  # every set has the same ring

    def check(self, variant: Variant, simulator: Simulator) -> dict[str, int | float]:
        runs = check_streams(simulator, list(_jobs()), patience=2000)
        (load, forward, unload), (_, inverse, _) = phases(runs[0::2]), phases(runs[1::2])
        return {"ntt+intt": forward + inverse, "ntt": forward, "intt": inverse, "load": load, "unload": unload}

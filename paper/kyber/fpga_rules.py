"""The paper's FPGA figures come from a closed tool and a board. So each is context, with ours beside it."""

from collections.abc import Callable

from noisebench.claims import Question
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import number
from noisebench.hardware.kyber_ntt.core import MAIN
from noisebench.outcomes import Context, Outcome
from noisebench.study import Rules

from .designs import (
    ASSUMED_MHZ,
    OFFLOADED,
    RESOURCES,
    SOFTWARE,
    WHOLE,
    XC7Z020,
    Times,
    chip_shares,
    counts,
    encaps_core,
    ntt_unit,
    system,
    with_transfers,
)

HLS = "An estimate by Vivado HLS, a closed tool."
BOARD = "Timed on the authors' board."
OUR_UNIT = f"our unit with {MAIN} butterflies"

Ours = Callable[[Question, Evidence], tuple[int | float | str, str]]

rules = Rules()


def context(source: str, *patterns: str) -> Callable[[Ours], Ours]:
    """Makes a rule of a function that gives our figure and says what it is. Without ours, the verdict is the same."""

    def register(ours: Ours) -> Ours:
        def rule(claim: Question, evidence: Evidence) -> Outcome:
            try:
                value, meaning = ours(claim, evidence)
            except Missing as missing:
                return Context(f"{source} Ours is skipped: {missing}.")
            return Context(f"{source} {meaning}", value)

        rule.__name__ = ours.__name__
        rules(*patterns)(rule)
        return ours

    return register


@context(HLS, "ntt.*.latency")
def kernel_latency(_: Question, evidence: Evidence) -> tuple[int | float, str]:
    ntt = ntt_unit(evidence)
    transfers = ntt.cycles("load") + ntt.cycles("unload")
    return ntt.cycles("ntt+intt"), (
        f"Ours is one NTT and one inverse, simulated, by {OUR_UNIT}. Loading and unloading add {transfers} cycles to "
        "each; the paper does not say whether it counts them."
    )


@context(HLS, *(f"ntt.*.{resource}" for resource in RESOURCES))
def kernel_area(claim: Question, evidence: Evidence) -> tuple[float, str]:
    ntt, resource = ntt_unit(evidence), claim.name.rpartition(".")[2]
    used = f"{counts(ntt)[resource]} of the XC7Z020's {XC7Z020[resource]} {RESOURCES[resource]}"
    return chip_shares(ntt)[resource], f"As synthesised by Yosys, {OUR_UNIT} takes {used}."


@context(HLS, "f3b.ntt", "f3b.invntt")
def transform_latency(claim: Question, evidence: Evidence) -> tuple[int | float, str]:
    ntt, operation = ntt_unit(evidence), "ntt" if claim.name == "f3b.ntt" else "intt"
    whole = with_transfers(ntt, operation)
    return ntt.cycles(operation), f"Ours is simulated, by {OUR_UNIT}; with loading and unloading it is {whole}."


@context(HLS, "f3b.full_min")
def whole_latency(_: Question, evidence: Evidence) -> tuple[int | float, str]:
    return encaps_core(evidence).cycles("encaps"), (
        "The paper names no operation. Ours is the slowest of our simulated encapsulations, from the first input word "
        "to the last output word."
    )


@context(HLS, "synth.full_max")
def worst_latency(_: Question, evidence: Evidence) -> tuple[str, str]:
    return f"{system(evidence, WHOLE).cycles('encaps'):.0f} cycles on average", (
        "It rests on bounds for the loops of rejection sampling, which the paper does not give. Our core sets no such "
        "bound, so it has no worst case either; ours is the simulated mean."
    )


@context(HLS, "f3a")
def area_plot(_: Question, evidence: Evidence) -> tuple[str, str]:
    ntt, whole = counts(ntt_unit(evidence)), counts(encaps_core(evidence))
    return ", ".join(f"{label} {ntt[name]} and {whole[name]}" for name, label in RESOURCES.items()), (
        "Ours are the NTT unit and the encapsulation core, synthesised by Yosys, and are drawn in our Figure 3a."
    )


@context(HLS, "f3b")
def latency_plot(_: Question, evidence: Evidence) -> tuple[str, str]:
    transform, whole = with_transfers(ntt_unit(evidence), "ntt"), encaps_core(evidence).cycles("encaps")
    return f"{transform} and {whole:.0f}", (
        "Ours are one transform and one encapsulation, simulated with their transfers, and are drawn in our Figure 3b."
    )


def _model(name: str) -> str:
    return f"simulated cycles at an assumed {ASSUMED_MHZ[name]} MHz, with no time for a driver or a bus"


@context(BOARD, "f4.ntt_hw_part", "f4.full")
def fpga_time(claim: Question, evidence: Evidence) -> tuple[str, str]:
    name, times = WHOLE if claim.name == "f4.full" else OFFLOADED, Times(evidence, claim.integer("runs"))
    return f"{number(times.fpga(name))} (modelled)", f"Ours is for {times.runs} encapsulations: {_model(name)}."


@context(BOARD, "f4.ntt_total")
def offloaded_time(claim: Question, evidence: Evidence) -> tuple[str, str]:
    times = Times(evidence, claim.integer("runs"))
    return f"{number(times.total(OFFLOADED))} (modelled)", (
        f"Ours is {times.runs} encapsulations by ref on this CPU, less their transforms, plus {_model(OFFLOADED)}."
    )


@context(BOARD, "f4")
def time_plot(claim: Question, evidence: Evidence) -> tuple[str, str]:
    times = Times(evidence, claim.integer("runs"))
    software, offloaded, whole = (number(times.total(name)) for name in (SOFTWARE, OFFLOADED, WHOLE))
    return f"{software} measured; {offloaded} and {whole} modelled", (
        "Ours are software only, NTT offloaded and all in hardware, with this CPU as the host. See our Figure 4."
    )

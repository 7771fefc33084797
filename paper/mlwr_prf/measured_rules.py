"""Rules for the paper's speeds, judged on the implementation that follows its method."""

from noisebench.cases import case
from noisebench.claims import Question
from noisebench.evidence import Evidence, Missing
from noisebench.outcomes import Context, Measured, Outcome
from noisebench.study import Rules

from .derived_rules import parameters
from .experiments import LWR, MLWR

PROGRAM = "the authors' program (BeJade/mlwr-prf, commit 98270f8)"
ALL_PRODUCTS = (
    "Ours does every multiplication, in 16 schoolbook products side by side as Section 5.1 says. As we read "
    f"{PROGRAM}, it does 5/9 of them, one product at a time."
)
WITH_OUTPUT = "We read the paper's main loop as including the outputting (see mlwr_prf.abs.cpb)."
# By claim: the operation that is timed, and what to know about it.
PHASE_CLAIMS = {
    "setup": ("setup", "Ours expands all of A from a given seed; the authors' program draws a seed and fills half."),
    "precompute": ("load_key", "SHAKE128 of the key, and Reformat."),
    "main": ("evaluate", f"{WITH_OUTPUT} {ALL_PRODUCTS}"),
    "output": ("output", ALL_PRODUCTS),
    "ctr_main": ("counter_run", f"For one block of a run of 100. {WITH_OUTPUT} {ALL_PRODUCTS}"),
    "ctr_output": ("output", f"The same work as in a single evaluation. {ALL_PRODUCTS}"),
}

rules = Rules()


def _cycles(evidence: Evidence, scheme: str, operation: str, remark: str, scale: int = 1) -> Outcome:
    timing = evidence.timing("phases", case(scheme, "paper", operation))
    if timing.isa != "avx2":
        return Context(f"The paper's figure is for AVX2, and ours is for {timing.isa}.", timing.cycles.median * scale)
    method = f"{remark} In {timing.cycles_method}, on this CPU and not the paper's Skylake."
    return Measured(timing.cycles.median * scale, "factor", method)


@rules("t3.mlwr")
def module_speed(_: Question, evidence: Evidence) -> Outcome:
    return _cycles(evidence, MLWR, "counter_run", f"Pre-computation and 100 blocks. {ALL_PRODUCTS}")


@rules("t3.lwr")
def plain_speed(_: Question, evidence: Evidence) -> Outcome:
    remark = "Pre-computation and 100 blocks. Each block reads all 2.9 MB of A, so the caches weigh on the figure."
    return _cycles(evidence, LWR, "counter_run", remark)


@rules(*(f"s5_3.{name}" for name in PHASE_CLAIMS))
def phase(claim: Question, evidence: Evidence) -> Outcome:
    operation, remark = PHASE_CLAIMS[claim.name.partition(".")[2]]
    return _cycles(
        evidence, MLWR, operation, remark, parameters(claim).block_bytes if operation == "counter_run" else 1
    )


@rules("t3.bch_*", "t3.crt_*")
def spring_speed(claim: Question, evidence: Evidence) -> Outcome:
    reason = "Quoted from earlier work on SPRING."
    try:
        timing = evidence.timing("phases", case("spring-bch" if ".bch" in claim.name else "spring-crt", "paper"))
        ours = f"Ours is its authors' method on this CPU, built for {timing.isa}, in {timing.cycles_method}."
        return Context(f"{reason} {ours}", timing.cycles.median)
    except Missing as missing:
        return Context(f"{reason} Ours is not measured: {missing}.")

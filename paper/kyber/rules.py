"""A rule for each of the paper's claims."""

from noisebench.claims import Question
from noisebench.evidence import Evidence
from noisebench.outcomes import Context, Measured, Outcome, Recomputed
from noisebench.study import Rules

from . import fpga_rules
from .designs import OFFLOADED, SOFTWARE, Times
from .shares import PAPER_PARTS, Profile, amdahl_gain

HALF_A_MICROSECOND = 0.0005  # in ms: Figure 4's times are rounded to this

rules = Rules(fpga_rules.rules)


@rules("profile.*")
def profile_share(claim: Question, evidence: Evidence) -> Outcome:
    profile, part = Profile.of(evidence, "ref"), claim.name.removeprefix("profile.")
    share = profile.share(PAPER_PARTS[part])
    method = (
        f"Sampled call stacks of ref over one keygen, encaps and decaps: {share.low:.1f} to {share.high:.1f}% (95%). "
        "The paper names no machine or operation."
    )
    if part != "sampling":
        alone = profile.share(PAPER_PARTS[part], but=PAPER_PARTS["montgomery" if part == "ntt" else "ntt"]).median
        method += f" Reductions inside a transform count for both parts; without them this one is {alone:.1f}%."
    return Measured(share.median, "points", method)


@rules("f2")
def flame_graph(_: Question, evidence: Evidence) -> Outcome:
    stages = Profile.of(evidence, "ref").stages()
    largest = max(stages, key=lambda name: stages[name].median)
    reason = "The text gives three shares of this graph, which are judged apart. Our Figure 2 has the whole profile."
    return Context(reason, f"largest: {largest}, {stages[largest].median:.0f}%")


@rules("f1", "intro.willow")
def quoted(_: Question, __: Evidence) -> Outcome:
    return Context("Quoted from elsewhere, as motivation.")


@rules("f4.software", "f4.ntt_sw_part")
def software_time(claim: Question, evidence: Evidence) -> Outcome:
    times = Times(evidence, claim.integer("runs"))
    reason = (
        f"A time on the board's ARM core, to encode {times.runs} messages. Ours is as many encapsulations by ref here"
    )
    if claim.name == "f4.software":
        return Context(f"{reason}.", times.host(SOFTWARE))
    return Context(f"{reason}, less the transforms' {times.transforms_share():.0f}%.", times.host(OFFLOADED))


@rules("ntt.*.speedup")
def kernel_speed_up(claim: Question, _: Evidence) -> Outcome:
    base, new = claim.integer("base"), claim.integer("new")
    return Recomputed(base / new, "arithmetic", f"{base} cycles / {new} cycles.")


@rules("amdahl")
def amdahl_bound(claim: Question, _: Evidence) -> Outcome:
    share = claim.real("share")
    working = f"Amdahl's law: 1 / (1 - {share}) - 1, which the paper cuts off rather than rounds."
    return Recomputed(amdahl_gain(100 * share), "arithmetic", working, printed_as="floor")


@rules("f4.ntt_sum")
def sum_of_parts(claim: Question, _: Evidence) -> Outcome:
    hardware, software = claim.real("hw"), claim.real("sw")
    working = f"{hardware} + {software} ms. Each term is rounded, so their sum may be off by one in its last digit."
    return Recomputed(round(hardware + software, 3), "arithmetic", working, input_rounding=2 * HALF_A_MICROSECOND)

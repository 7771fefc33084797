"""Section 5.2: the rules for its claims, Figure 5 and the resources, from our own cores."""

from collections.abc import Iterator
from itertools import product

from noisebench.claims import Question
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Figure, Point, Table
from noisebench.fpga.results import figures
from noisebench.hardware.dma.core import BUSES, CIPHERS, MEMORIES, PAYLOAD, System
from noisebench.outcomes import Context, Measured, Outcome, Trend, Underspecified
from noisebench.paper.exhibiting import Row, or_skipped
from noisebench.study import Rules

LEVEL = 0.02  # throughputs this close differ by a DMA's hand-over cycles, and neither cipher is ahead
NAMES = {"firekite": "Firekite", "cbc": "AES, sequential (CBC)", "ctr": "AES, parallel (CTR)"}
READING = (
    "Simulated, on our reading of what the paper leaves open: an AES stage takes 10 cycles a block, memory answers "
    "in the next cycle, and the key and nonce are already loaded."
)
DESIGNS = {
    ("firekite", "logic"): "Firekite, no block RAM",
    ("firekite", "block-ram"): "Firekite, key in block RAM",
    ("aes", "cbc"): "AES-CBC",
    ("aes", "ctr4"): "AES-CTR, 4 stages",
    ("aes", "ctr32"): "AES-CTR, 32 stages",
    ("dma", "dp128"): "DMA, dual port, 128 bits",
    ("dma", "sp128"): "DMA, single port, 128 bits",
}

rules = Rules()


def throughputs(evidence: Evidence) -> dict[tuple[str, str, int], float]:
    """Bytes a cycle, by cipher, memory and bus."""
    systems = figures(evidence, "dma", "figure5")
    return {one: PAYLOAD / systems.cycles(System(*one).name) for one in product(CIPHERS, MEMORIES, BUSES)}


@rules("s5_2.cycles")
def round_cycles(_: Question, evidence: Evidence) -> Outcome:
    method = (
        "Simulated: the cycles from one keystream block to the next, in our core with 128 rows of M^T a cycle. That "
        "width is our choice, so this shows that the rate can be sustained; its cost is in the table of resources."
    )
    return Measured(figures(evidence, "firekite", "logic").cycles("round"), "percent", method)


@rules("f5")
def against_aes(_: Question, evidence: Evidence) -> Outcome:
    speed = throughputs(evidence)
    places: dict[str, list[str]] = {"ahead": [], "level": [], "behind": []}
    for memory, bus in product(MEMORIES, BUSES):
        lead = speed["firekite", memory, bus] / max(speed["cbc", memory, bus], speed["ctr", memory, bus]) - 1
        places["level" if abs(lead) <= LEVEL else "ahead" if lead > 0 else "behind"].append(f"{memory.upper()} {bus}")
    holds = len(places["ahead"]) == len(MEMORIES) * len(BUSES) - 1 and "SP 128" not in places["ahead"]
    found = "; ".join(f"{place} at {', '.join(systems)}" for place, systems in places.items() if systems)
    method = (
        f"The paper has Firekite ahead of AES everywhere but at SP 128. Against the faster AES, ours is {found}. "
        f"Level means within {LEVEL:.0%}, as when both wait for the bus. {READING} A slower AES would favour Firekite."
    )
    return Trend(holds, f"ahead in {len(places['ahead'])} of {len(MEMORIES) * len(BUSES)} systems", method)


@rules("s5_2.?p_ratio_*")
def ratio_to_aes(claim: Question, evidence: Evidence) -> Outcome:
    memory, _, end = claim.name.removeprefix("s5_2.").split("_")
    speed, extreme = throughputs(evidence), {"min": min, "max": max}[end]
    cbc, ctr = (
        extreme(speed["firekite", memory, bus] / speed[mode, memory, bus] for bus in BUSES) for mode in ("cbc", "ctr")
    )
    reason = "The paper does not say which of its two AES designs the ratio is to, so ours are given for both."
    if memory == "sp":
        reason += " Firekite is not ahead at 128 bits, so the range is to the slower one or leaves that width out."
    return Underspecified(f"{reason} {READING}", f"{cbc:.2f} (CBC), {ctr:.2f} (CTR)")


def _beside(evidence: Evidence, reason: str, resource: str, core: str, *variants: str) -> Context:
    """Our count for each variant, or why it is absent. There is nothing to judge either way."""
    counts, absent = [], []
    for variant in variants:
        try:
            counts.append(f"{getattr(figures(evidence, core, variant).area('cyclonev'), resource)} ({variant})")
        except Missing as missing:
            absent.append(f" Ours is absent: {missing}.")
    return Context(reason + "".join(dict.fromkeys(absent)), ", ".join(counts))


@rules("s5_2.regs_*", "s5_2.logic_*")
def resources(claim: Question, evidence: Evidence) -> Outcome:
    kind, cipher = claim.name.removeprefix("s5_2.").split("_")
    resource, unit = {"regs": ("ff", "registers"), "logic": ("lut", "ALUTs, LUT RAM included,")}[kind]
    variants = ["logic", "block-ram"] if cipher == "firekite" else [*["cbc"] * (kind == "regs"), "ctr4", "ctr32"]
    reason = (
        f"A count by a closed tool, of a design that is not public. Ours are the {unit} that Yosys maps our core to "
        "on Cyclone V, without its DMA."
    )
    return _beside(evidence, reason, resource, cipher, *variants)


@rules("s5_2.aes_stages_*")
def aes_stages(claim: Question, evidence: Evidence) -> Outcome:
    reason = (
        "As many as the authors' design could fit in their device. We take the number as given for Figure 5; ours "
        "is the size in ALUTs of a core with that many, by Yosys."
    )
    return _beside(evidence, reason, "lut", "aes", "ctr4" if claim.name.endswith("dp") else "ctr32")


def _figure5(evidence: Evidence) -> Iterator[Exhibit]:
    speed = throughputs(evidence)
    panels = {"dp": "Dual-port memory", "sp": "Single-port memory"}
    yield Figure(
        kind="bars",
        name="figure5",
        label="Figure 5",
        caption=f"Bytes encrypted in a cycle, over a payload of {PAYLOAD:,} bytes. Parallel AES has 4 stages on "
        f"dual-port memory and 32 on single-port, as in the paper. {READING}",
        x_label="Bus width (bits)",
        y_label="Bytes a cycle (simulated)",
        points=[Point(x=str(bus), y=y, series=NAMES[c], panel=panels[m]) for (c, m, bus), y in speed.items()],
    )
    yield Table(
        name="figure5-values",
        label="The values of Figure 5",
        caption="Simulated bytes a cycle, and Firekite's throughput over that of each AES.",
        columns=["Memory", "Bus", "Firekite", "CBC", "CTR", "Over CBC", "Over CTR"],
        rows=[
            [memory.upper(), bus, ours, cbc, ctr, ours / cbc, ours / ctr]
            for memory, bus in product(MEMORIES, BUSES)
            for ours, cbc, ctr in [[speed[cipher, memory, bus] for cipher in CIPHERS]]
        ],
    )


def _resources(evidence: Evidence) -> Table:
    def cells(core: str, variant: str) -> Row:
        try:
            area = figures(evidence, core, variant).area("cyclonev")
        except Missing as missing:
            return ["", "", "", "", f"Skipped: {missing}"]
        return [area.lut, area.cells.get("MISTRAL_ALUT6", 0), area.ff, area.bram, ""]

    return Table(
        name="cyclone-v",
        label="Resources on Cyclone V",
        caption="Synthesised by Yosys, and not fitted. ALUTs include LUT RAM. One with 6 inputs fills a logic module "
        "(ALM), and two smaller ones can share one. The verdicts set the paper's counts beside these.",
        columns=["Design", "ALUTs", "With 6 inputs", "Registers", "M10K blocks", "Remark"],
        rows=[[name, *cells(*design)] for design, name in DESIGNS.items()],
    )


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    yield from or_skipped("Figure 5", _figure5(evidence))
    yield _resources(evidence)

"""The paper's Figures 3 and 4 with our cores, and the sweep of the NTT unit against its three kernels."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table
from noisebench.fpga.results import Figures
from noisebench.hardware.kyber_ntt.core import MAIN, SWEEP
from noisebench.paper.exhibiting import Gaps, Row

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

KERNELS = {"base": "baseline", "second": "small", "best": "fastest"}  # by their names in the claims
SYSTEMS = {SOFTWARE: "Software only", OFFLOADED: "NTT offloaded", WHOLE: "All in hardware"}
PUBLISHED, OURS = "published (Vivado HLS)", "ours"
SHARE = "Share of the XC7Z020 (%)"


def _published(evidence: Evidence, kernel: str, quantity: str) -> float:
    return evidence.published(f"kyber.ntt.{kernel}.{quantity}")


def _figure3a(evidence: Evidence) -> Figure:
    gaps = Gaps()
    points = [
        Point(x=label, y=_published(evidence, "best", name), series="published: fastest NTT kernel")
        for name, label in RESOURCES.items()
    ]
    for series, design in (("ours: NTT unit", ntt_unit), ("ours: encapsulation", encaps_core)):
        with gaps.allowed():
            shares = chip_shares(design(evidence))
            points += [Point(x=label, y=shares[name], series=series) for name, label in RESOURCES.items()]
    return Figure(
        kind="bars",
        name="figure3a",
        label="Figure 3a",
        caption="Resources. Ours are synthesised by Yosys, and the paper's estimated by Vivado HLS. Its text gives no "
        f"figure for its full design.{gaps}",
        x_label="",
        y_label=SHARE,
        points=points,
    )


def _figure3b(evidence: Evidence) -> Figure:
    gaps, places = Gaps(), {"ntt": "NTT", "invntt": "Inverse NTT", "full_min": "Full design"}
    points = [Point(x=x, y=evidence.published(f"kyber.f3b.{name}"), series=PUBLISHED) for name, x in places.items()]
    with gaps.allowed():
        ntt = ntt_unit(evidence)
        points += [
            Point(x=x, y=with_transfers(ntt, op), series=OURS) for x, op in (("NTT", "ntt"), ("Inverse NTT", "intt"))
        ]
    with gaps.allowed():
        points.append(Point(x="Full design", y=encaps_core(evidence).cycles("encaps"), series=OURS))
    return Figure(
        kind="bars",
        name="figure3b",
        label="Figure 3b",
        caption="Latency. Ours is simulated, from the first input word to the last output word. The paper's full "
        f"design is at its least latency, for an operation that it does not name; ours is the slowest "
        f"encapsulation.{gaps}",
        x_label="",
        y_label="Cycles",
        points=points,
        log_y=True,
    )


def _times(evidence: Evidence) -> Times:
    return Times(evidence, evidence.claims["kyber.f4"].integer("runs"))


def _figure4(evidence: Evidence) -> Figure:
    gaps, times = Gaps(), _times(evidence)
    software, rest, kernel, total, whole = (
        evidence.published(f"kyber.f4.{name}")
        for name in ("software", "ntt_sw_part", "ntt_hw_part", "ntt_total", "full")
    )
    theirs = {SOFTWARE: (software, 0.0, software), OFFLOADED: (rest, kernel, total), WHOLE: (0.0, whole, whole)}
    ours = {}
    for name in SYSTEMS:
        with gaps.allowed():
            ours[name] = times.host(name), times.fpga(name), times.total(name)
    panels = {"Published: ZedBoard": theirs, "Ours: this CPU, FPGA modelled": ours}
    return Figure(
        kind="bars",
        name="figure4",
        label="Figure 4",
        caption=f"The time of {times.runs} encapsulations; the panels' scales differ. Our host's is a measured median "
        f"of ref. Our FPGA times are modelled: simulated cycles at an assumed {ASSUMED_MHZ[OFFLOADED]} MHz for the NTT "
        f"unit and {ASSUMED_MHZ[WHOLE]} MHz for the whole core, with no time for a driver, a bus or packing the "
        f"words.{gaps}",
        x_label="",
        y_label="Time (ms)",
        points=[
            Point(x=SYSTEMS[name], y=time, series=part, panel=panel)
            for panel, systems in panels.items()
            for name, parts in systems.items()
            for part, time in zip(("host", "FPGA", "total"), parts, strict=True)
        ],
        share_y=False,
    )


def _systems(evidence: Evidence) -> Table:
    gaps, times = Gaps(), _times(evidence)

    def simulated(name: str, operation: str) -> int:
        return 0 if name == SOFTWARE else round(system(evidence, name).cycles(operation))

    rows: list[Row] = [
        [
            label,
            *(gaps.cell(simulated, name, operation) for operation in ("load", "unload", "encaps")),
            ASSUMED_MHZ.get(name, ""),
            *(gaps.cell(part, name) for part in (times.host, times.fpga)),
        ]
        for name, label in SYSTEMS.items()
    ]
    return Table(
        name="systems",
        label="The three systems",
        caption="Our C code drives each simulated core, and its results are checked against the model. The 32-bit "
        f"words and the cycles are counted, as a mean for one encapsulation; the times are for {times.runs}.{gaps}",
        columns=[
            "System",
            "Words in",
            "Words out",
            "Cycles",
            "Assumed MHz",
            "Host (ms, measured)",
            "FPGA (ms, modelled)",
        ],
        rows=rows,
    )


def _sweep_cycles(evidence: Evidence) -> Figure:
    gaps = Gaps()
    points = [
        Point(x=x, y=_published(evidence, name, "latency"), series=PUBLISHED, panel="The paper's kernels")
        for name, x in KERNELS.items()
    ]
    for butterflies in SWEEP:
        with gaps.allowed():
            ntt = ntt_unit(evidence, butterflies)
            both = {
                "ours": ntt.cycles("ntt+intt"),
                "ours, with transfers": with_transfers(ntt, "ntt") + with_transfers(ntt, "intt"),
            }
            points += [
                Point(x=str(butterflies), y=y, series=series, panel="Our unit, by butterflies")
                for series, y in both.items()
            ]
    return Figure(
        kind="bars",
        name="butterflies",
        label="The number of butterflies",
        caption="One NTT and one inverse, simulated. The paper's kernels hold both transforms; it does not say "
        f"whether a latency is for one run of each, or includes the transfers.{gaps}",
        x_label="",
        y_label="Cycles",
        points=points,
    )


def _sweep_area(evidence: Evidence) -> Figure:
    gaps, panels = Gaps(), ("lut", "ff", "dsp")
    points = [
        Point(
            x=_published(evidence, kernel, name),
            y=_published(evidence, kernel, "latency"),
            series=PUBLISHED,
            panel=RESOURCES[name],
        )
        for name in panels
        for kernel in KERNELS
    ]
    for butterflies in SWEEP:
        with gaps.allowed():
            ntt = ntt_unit(evidence, butterflies)
            shares = chip_shares(ntt)
            points += [
                Point(x=shares[name], y=ntt.cycles("ntt+intt"), series=OURS, panel=RESOURCES[name]) for name in panels
            ]
    return Figure(
        kind="lines",
        name="latency-and-area",
        label="Latency against area",
        caption=f"The paper's three kernels, and our unit's sizes without transfers, synthesised by Yosys.{gaps}",
        x_label=SHARE,
        y_label="Cycles, NTT and inverse",
        points=points,
        log_y=True,
    )


def _resources(evidence: Evidence) -> Table:
    gaps = Gaps()
    rows: list[Row] = [
        [
            f"Published: {label} kernel",
            int(_published(evidence, kernel, "latency")),
            *(f"{_published(evidence, kernel, name):g}%" for name in RESOURCES),
        ]
        for kernel, label in KERNELS.items()
    ]
    designs: list[tuple[str, Callable[[Evidence], Figures], str]] = [
        *((f"NTT unit, {size} butterflies", partial(ntt_unit, butterflies=size), "ntt+intt") for size in SWEEP),
        ("Encapsulation core", encaps_core, "encaps"),
    ]
    for label, design, operation in designs:
        cells: Row = ["skipped"] * (1 + len(RESOURCES))
        with gaps.allowed():
            found = design(evidence)
            cells[0] = found.cycles(operation)
            cells[1:] = [f"{counts(found)[name]} ({share:.1f}%)" for name, share in chip_shares(found).items()]
        rows.append([label, *cells])
    return Table(
        name="xc7z020",
        label="Shares of the XC7Z020",
        caption=f"The chip has {', '.join(f'{XC7Z020[name]:,} {label}' for name, label in RESOURCES.items())}. Our "
        f"cycles are simulated, and our resources synthesised by Yosys, with LUT RAM among the LUTs.{gaps}",
        columns=["Design", "Cycles", *RESOURCES.values()],
        rows=rows,
    )


def _unexplained(evidence: Evidence) -> Note:
    forward, inverse, least = (int(evidence.published(f"kyber.f3b.{name}")) for name in ("ntt", "invntt", "full_min"))
    runs, time = _times(evidence).runs, evidence.published("kyber.f4.full")
    return Note(
        label="What the paper leaves open",
        text=f"Its fastest kernel takes {_published(evidence, 'best', 'latency'):g} cycles, but its Figure 3b has "
        f"{forward} for the NTT and {inverse} for the inverse. It gives no clock rate: {runs} runs of {least} cycles "
        f"in {time:g} ms need at least {runs * least / time / 1e3:.0f} MHz.",
    )


def _headline(evidence: Evidence) -> Note:
    ntt = ntt_unit(evidence)
    shares, best = chip_shares(ntt), partial(_published, evidence, "best")
    return Note(
        label="An NTT unit",
        text=f"With {MAIN} butterflies, an NTT and its inverse take {ntt.cycles('ntt+intt')} simulated cycles without "
        f"transfers, in {shares['lut']:.1f}% of the XC7Z020's LUTs and {shares['dsp']:.1f}% of its DSP blocks, by "
        f"Yosys. The paper's fastest kernel takes {best('latency'):g} cycles, {best('lut'):g}% and {best('dsp'):g}%. "
        "That one is compiled from C and estimated by Vivado HLS, and ours is written as RTL, so they are not alike.",
        headline=True,
    )


def fpga_exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    with suppress(Missing):  # the table of shares gives the reason
        yield _headline(evidence)
    for draw in (_figure3a, _figure3b, _figure4, _systems, _sweep_cycles, _sweep_area, _resources, _unexplained):
        yield draw(evidence)

"""The paper's two tables, and ours on the sweep over p and d, the bias and the short keys."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from noisebench.cases import Case
from noisebench.estimators.spring.rounding import preimages
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, with_interval
from noisebench.impls.spring.parameters import SHORT_KEY_BYTES
from noisebench.paper.exhibiting import Gaps, Row, Verdicts, or_skipped, throughput_beside_chacha20

from . import formulas
from .experiments import MODULI, SCHEDULES, SWEPT, VARIANTS, WIDTHS, aes, key_setup, swept, tabled, tuned
from .measured_rules import cycles_a_byte
from .sampling import MAIN, ROUNDINGS, uniformity

FORMULAS = {
    "top-bits": "the top bits (Section 1.2; our default)",
    "authors": "the top bits of the centred value (the authors' AVX2 program)",
    "printed": "floor(p x/q) (Section 2.1)",
}


def _time(evidence: Evidence, experiment: str, one: Case) -> str:
    timing = evidence.timing(experiment, one)
    return f"{with_interval(timing.time)} {timing.clock.unit}"


def _table1(evidence: Evidence, verdicts: Verdicts) -> Table:
    gaps = Gaps()

    def ours(one: Case) -> str:
        return with_interval(cycles_a_byte(evidence, one))

    rows: list[Row] = []
    for verdict in (one for name, one in verdicts.items() if name.startswith("spring.t1.")):
        claim = verdict.claim
        _, machine, variant = claim.name.split(".")
        timed = aes(True) if variant == "aes" else tabled(machine, variant)
        cell = "" if (machine, variant) == ("a7", "aes") else gaps.cell(ours, timed)
        rows.append([claim.platform, claim.quantity.removesuffix(" speed"), claim.value, cell, verdict.verdict])
    for variant in VARIANTS:
        timing = evidence.find("table1", tuned(variant))
        title = f"SPRING-{variant.upper()}, fast" + (f" ({timing.isa})" if timing else "")
        rows.append(["", title, "", gaps.cell(ours, tuned(variant)), ""])
    return Table(
        name="table1",
        label="Table 1",
        caption="Cycles a byte in counter mode. Ours are measured on this machine, with the paper's method on the "
        "instruction set of each row; where cycles cannot be counted, they are estimated from the clock. SPRING-CRT "
        f"counts 127 bits a block. Emulated NEON is checked and never timed.{gaps}",
        columns=["The paper's CPU", "Algorithm", "Published", "Ours [95%]", "Verdict"],
        rows=rows,
    )


def _table2(verdicts: Verdicts) -> Table:
    judged = [verdicts[f"spring.t2.p{p}.bkw"] for p in MODULI]
    return Table(
        name="table2",
        label="Table 2",
        caption="Log2 of the cost of BKW if every s_i is known. The paper names no variant, number of samples or unit. "
        "Ours is modelled: plain BKW, in operations mod q.",
        columns=["p", "Published", "Ours", "Verdict"],
        rows=[[p, one.claim.value, one.ours or one.reason, one.verdict] for p, one in zip(MODULI, judged, strict=True)],
    )


def _sweep(evidence: Evidence) -> Iterator[Exhibit]:
    points, gaps = [], Gaps()
    for p, d, impl in product(MODULI, WIDTHS, SWEPT):
        with gaps.allowed():
            speed = evidence.timing("sweep", swept(p, d, impl)).megabytes_per_second
            points.append(Point.of(str(p), speed, f"d = {d}", impl))
    yield Figure(
        kind="bars",
        name="sweep",
        label="Speed of SPRING-RS over p and d",
        caption=f"Measured on one core, with 95% intervals.{gaps}",
        x_label="Rounding modulus p",
        y_label="Throughput (MB/s)",
        points=points,
    )
    counted = evidence.computed("waste")
    rows: list[Row] = [
        [
            p,
            d,
            f"{formulas.waste(d):.2f}",
            f"{100 * (1 - counted['kept'][str(d)] / counted['good']):.2f}",
            f"{counted['kept'][str(d)] * math.log2(p) / counted['blocks']:.1f}",
            *(gaps.cell(_time, evidence, "sweep", swept(p, d, impl)) for impl in SWEPT),
        ]
        for p, d in product(MODULI, WIDTHS)
    ]
    yield Table(
        name="waste",
        label="Waste and speed over p and d",
        caption=f"The percentage of good coefficients that are lost, by formula and as counted in {counted['blocks']} "
        f"blocks of the model, and the measured time for a byte.{gaps}",
        columns=["p", "d", "Waste, formula", "Waste, counted", "Bits a block", *(f"{impl} [95%]" for impl in SWEPT)],
        rows=rows,
    )


def _chance(p_value: float) -> str:
    return f"{p_value:.2g}" if p_value else "below 1e-300"


def _bias(evidence: Evidence) -> Iterator[Exhibit]:
    counts: dict[str, list[int]] = evidence.computed("bias")
    total = sum(counts["printed"])
    shares = {rounding: [256 * count / total for count in counts[rounding]] for rounding in ROUNDINGS}
    tests = {rounding: uniformity(counts[rounding]) for rounding in ROUNDINGS}
    margin = 1.96 * 256 * math.sqrt((MAIN.p - 1) / total) / MAIN.p
    yield Note(
        label="bias",
        text=f"Coded as printed, the rounding floor(p x/q) is biased: of {total} output nibbles, "
        f"{shares['printed'][0]:.2f} in 256 are 0 and {shares['printed'][-1]:.2f} in 256 are 15 (chi-squared "
        f"{tests['printed'][0]:.0f}, on 15 degrees of freedom). The top bits, which Section 1.2 describes and we use, "
        f"give a chi-squared of {tests['top-bits'][0]:.1f}.",
        headline=True,
    )
    yield Figure(
        kind="bars",
        name="bias",
        label="Bias of the three roundings",
        caption=f"Counted in {total} nibbles of the model's stream at p = 16 and d = 16, with 95% intervals. A uniform "
        "stream gives 0 everywhere.",
        x_label="Nibble",
        y_label="Occurrences in 256, less 16",
        points=[
            Point(x=f"{nibble:x}", y=excess, low=excess - margin, high=excess + margin, series=rounding)
            for rounding in ROUNDINGS
            for nibble, excess in enumerate(share - 256 / MAIN.p for share in shares[rounding])
        ],
    )
    rows: list[Row] = []
    for rounding, (statistic, p_value) in tests.items():
        exact, seen = preimages(MAIN.p, rounding), shares[rounding]
        ranges = [f"{min(exact)} to {max(exact)}", f"{min(seen):.2f} to {max(seen):.2f}"]
        rows.append([rounding, FORMULAS[rounding], *ranges, statistic, _chance(p_value)])
    yield Table(
        name="roundings",
        label="Uniformity of the three roundings",
        caption="The rarest and the commonest nibble, in 256, and Pearson's test on the same counts.",
        columns=["Rounding", "Formula", "Exact", "Counted", "Chi-squared", "p-value"],
        rows=rows,
    )


def _keys(evidence: Evidence) -> Table:
    sizes = SHORT_KEY_BYTES | {"full": round((MAIN.k + 1) * formulas.UNIT_BITS / 8)}
    gaps = Gaps()
    rows: list[Row] = [[name, sizes[name], gaps.cell(_time, evidence, "keys", key_setup(name))] for name in SCHEDULES]
    return Table(
        name="keys",
        label="Short keys",
        caption="The key schedules of Section 2.1, which the paper does not time. Set-up is measured on fast; for "
        f"the full key it includes the transform from coefficients.{gaps}",
        columns=["Schedule", "Secret bytes", "Set-up [95%]"],
        rows=rows,
    )


def _speed_note(evidence: Evidence) -> Note:
    paper, fast = (throughput_beside_chacha20(evidence, "sweep", swept(MAIN.p, MAIN.d, impl)) for impl in SWEPT)
    text = (
        f"At p = {MAIN.p} and d = {MAIN.d}, one core gives {paper} of SPRING-RS by the paper's method, and {fast} by "
        "our tuned code. In brackets: the time over ChaCha20's."
    )
    return Note(label="speed", text=text, headline=True)


def exhibits(evidence: Evidence, verdicts: Verdicts) -> Iterator[Exhibit]:
    with suppress(Missing):  # the sweep gives the reason
        yield _speed_note(evidence)
    yield _table1(evidence, verdicts)
    yield _table2(verdicts)
    yield from or_skipped("Waste and speed over p and d", _sweep(evidence))
    yield from or_skipped("Bias of the three roundings", _bias(evidence))
    yield _keys(evidence)

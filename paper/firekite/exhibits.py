"""The paper's Tables 1 to 3 and Figures 1 to 5, from our results."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from noisebench import catalog
from noisebench.cases import Case
from noisebench.estimators.firekite import levieil_fouque
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, with_interval
from noisebench.impls.firekite.parameters import FirekiteParameters
from noisebench.paper.exhibiting import Gaps, Row, Verdicts, throughput_beside_chacha20

from . import formulas, fpga
from .experiments import LENGTHS, LEVELS, RECOMMENDED, SWEPT, TABLE_LEVELS, THREADS, aes, swept, tabled
from .measured_rules import PAPER_MEGAHERTZ, at_paper_clock

OUR_SETS = "Measured, with 95% intervals. The paper omits its parameter sets, so these are ours (see below)."


def _split_of_a_round() -> Figure:
    points = []
    for level in TABLE_LEVELS:
        named = catalog.manifest("firekite").named_sets
        sets = [FirekiteParameters.read(values) for name, values in named.items() if name.startswith(f"{level}-")]
        for p in sorted(sets, key=lambda p: p.n):
            parts = {"output g": p.output_bits, "next v": p.m, "next noise indices": p.k * p.log_n}
            points += [
                Point(x=str(p.n), y=100 * bits / p.n, series=part, panel=f"{level}-bit sets")
                for part, bits in parts.items()
            ]
    return Figure(
        kind="bars",
        name="figure1",
        label="Figure 1",
        caption="The paper has a diagram of how M^T v + e splits in three. In its place: the size of each part, "
        "computed for the sets of Tables 1 and 2.",
        x_label="Vector length n (bits)",
        y_label="Share of the n bits (%)",
        points=points,
    )


def _parameter_table(verdicts: Verdicts, table: int, level: int) -> Table:
    stems = [name[:-2] for name in verdicts if name.startswith(f"firekite.t{table}.") and name.endswith(".b")]
    rows: list[Row] = [
        [
            *verdicts[f"{stem}.b"].claim.given.values(),
            *(verdicts[f"{stem}.{column}"].cell for column in ("b", "alpha", "r", "sec")),
        ]
        for stem in stems
    ]
    return Table(
        name=f"table{table}",
        label=f"Table {table}",
        caption=f"Parameters for {level}-bit security, recomputed to one more digit than the paper prints. A published "
        "value is shown only where it disagrees.",
        columns=["m", "n", "k", "Key size b (bits)", "alpha", "Rounds r", "Security (bits, fitted formula)"],
        rows=rows,
    )


def _throughput_table(evidence: Evidence, verdicts: Verdicts) -> Table:
    gaps = Gaps()

    def row(label: str, one: Case, claim_id: str) -> Row:
        verdict = verdicts.get(f"firekite.t3.{claim_id}")
        published, judged = (verdict.claim.value, verdict.verdict) if verdict else ("", "")
        measured = gaps.cell(lambda: with_interval(evidence.timing("table3", one).megabytes_per_second))
        return [label, published, measured, gaps.cell(lambda: at_paper_clock(evidence.timing("table3", one))), judged]

    rows = [
        row(f"AES-128-{mode}, {'with' if aesni else 'no'} AES-NI", aes(mode, aesni), f"aes_{mode.lower()}_{suffix}")
        for (aesni, suffix), mode in product([(True, "hw"), (False, "sw")], ["CBC", "CTR"])
    ]
    for n in RECOMMENDED:
        rows += [row(f"Firekite {n // 1024}K/{t}T, paper", tabled(n, t), f"n{n}.t{t}") for t in THREADS]
        rows += [row(f"Firekite {n // 1024}K/1T, {impl}", tabled(n, impl=impl), "") for impl in SWEPT[1:]]
    return Table(
        name="table3",
        label="Table 3",
        caption="Throughput in MB/s, on the 128-bit sets of Table 2. The paper's CPU was a Core i5-4570; the scaled "
        f"column spends our cycles a byte at its {PAPER_MEGAHERTZ / 1000} GHz.{gaps}",
        columns=["Algorithm", "Published", "Measured here [95%]", "Scaled", "Verdict"],
        rows=rows,
    )


def _points(
    evidence: Evidence, experiment: str, cases: Iterable[tuple[Case, int | str, str, str]]
) -> tuple[list[Point], Gaps]:
    points, gaps = [], Gaps()
    for one, x, series, panel in cases:
        with gaps.allowed():
            points.append(Point.of(x, evidence.timing(experiment, one).megabytes_per_second, series, panel))
    return points, gaps


def _figures(evidence: Evidence) -> Iterator[Figure]:
    by_level = product(SWEPT, RECOMMENDED, LEVELS)
    points, gaps = _points(evidence, "figure2", ((swept(n, s, impl), s, f"n = {n}", impl) for impl, n, s in by_level))
    yield Figure(
        kind="lines",
        name="figure2",
        label="Figure 2",
        caption=f"Throughput against the paper's security level, for each implementation. {OUR_SETS}{gaps}",
        x_label="Security level (bits)",
        y_label="Throughput (MB/s)",
        points=points,
        share_y=False,
    )
    by_length = product(SWEPT, TABLE_LEVELS, LENGTHS)
    points, gaps = _points(evidence, "figure3", ((swept(n, s, impl), n, f"{s} bits", impl) for impl, s, n in by_length))
    yield Figure(
        kind="lines",
        name="figure3",
        label="Figure 3",
        caption=f"Throughput against the vector length, for each implementation. {OUR_SETS}{gaps}",
        x_label="Vector length n (bits)",
        y_label="Throughput (MB/s)",
        points=points,
        log2_x=True,
        share_y=False,
    )
    by_threads = (
        (swept(n, level, threads=threads), f"n = {n}, {level} bits", f"{threads}T", "")
        for threads, n, level in product(THREADS, RECOMMENDED, TABLE_LEVELS)
    )
    points, gaps = _points(evidence, "figure4", by_threads)
    yield Figure(
        kind="bars",
        name="figure4",
        label="Figure 4",
        caption=f"Throughput of the paper's method on 1, 2 and 4 threads. {OUR_SETS}{gaps}",
        x_label="",
        y_label="Throughput (MB/s)",
        points=points,
    )


def _our_sets() -> Table:
    rows: list[Row] = []
    for level, n in sorted({*product(LEVELS, RECOMMENDED), *product(TABLE_LEVELS, LENGTHS)}):
        p = formulas.cheapest_set(n, level)
        rows.append([level, n, p.m, p.k, p.alpha, f"{levieil_fouque.security(p.m, n, p.k)[0]:.2f}"])
    return Table(
        name="sets",
        label="Our sets for Figures 2 to 4",
        caption="Modelled: for each level and n, the set with the least first term of Equation 7 that reaches the "
        "level under the fitted formula, with v and the indices in whole bytes. They are no recommendation.",
        columns=["Level", "n", "m", "k", "alpha", "Level reached"],
        rows=rows,
    )


def _speed_note(evidence: Evidence) -> Note:
    paper, variable, constant = (
        throughput_beside_chacha20(evidence, "table3", tabled(4096, impl=impl)) for impl in SWEPT
    )
    text = (
        f"At the recommended 128-bit set, one core gives {paper} by the paper's method, {variable} by carry-less "
        f"multiplication, and {constant} in constant time. In brackets: the time over ChaCha20's."
    )
    return Note(label="speed", text=text, headline=True)


def exhibits(evidence: Evidence, verdicts: Verdicts) -> Iterator[Exhibit]:
    with suppress(Missing):  # Table 3 gives the reason
        yield _speed_note(evidence)
    yield Note(
        label="security",
        text="The paper prints no formula for its security levels, so ours was fitted to its tables. It costs the one "
        "attack that the paper considers. Cheaper attacks have since been published (Johansson, Meier and Nguyen, "
        "ePrint 2022/148), and the rotated key allows a cheaper one still: see the chapter on security today.",
        headline=True,
    )
    yield _split_of_a_round()
    yield from (_parameter_table(verdicts, table, level) for table, level in enumerate(TABLE_LEVELS, 1))
    yield _throughput_table(evidence, verdicts)
    yield from _figures(evidence)
    yield _our_sets()
    yield from fpga.exhibits(evidence)

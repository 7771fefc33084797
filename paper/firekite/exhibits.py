"""The paper's Tables 1 to 3 and Figures 2 to 5, from our results."""

from collections.abc import Iterator, Mapping
from itertools import product

from noisebench.cases import Case
from noisebench.estimators.firekite import levieil_fouque
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, number, with_interval
from noisebench.verdicts import Verdict

from . import formulas, fpga
from .experiments import LENGTHS, LEVELS, RECOMMENDED, SWEPT, TABLE_LEVELS, THREADS, aes, swept, tabled
from .measured_rules import at_paper_clock

Verdicts = Mapping[str, Verdict]
Row = list[str | int | float]
OUR_SETS = "Measured, with 95% intervals. The paper omits its parameter sets, so these are ours (see below)."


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
        columns=["m", "n", "k", "Key size b", "alpha", "r", "Security level (fitted formula)"],
        rows=rows,
    )


def _throughput_table(evidence: Evidence, verdicts: Verdicts) -> Table:
    def row(label: str, one: Case, claim_id: str) -> Row:
        verdict = verdicts.get(f"firekite.t3.{claim_id}")
        published, judged = (verdict.claim.value, verdict.verdict) if verdict else ("", "")
        try:
            timing = evidence.timing("table3", one)
        except Missing as missing:
            return [label, published, str(missing), "", "skipped"]
        return [label, published, with_interval(timing.megabytes_per_second), at_paper_clock(timing), judged]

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
        "column spends our cycles a byte at its 3.2 GHz.",
        columns=["Algorithm", "Published", "Measured here [95%]", "Scaled", "Verdict"],
        rows=rows,
    )


def _points(evidence: Evidence, experiment: str, cases: list[tuple[Case, int | str, str, str]]) -> list[Point]:
    found = [(evidence.find(experiment, one), x, series, panel) for one, x, series, panel in cases]
    return [Point.of(x, timing.megabytes_per_second, series, panel) for timing, x, series, panel in found if timing]


def _figures(evidence: Evidence) -> Iterator[Figure]:
    by_level = product(SWEPT, RECOMMENDED, LEVELS)
    yield Figure(
        kind="lines",
        name="figure2",
        label="Figure 2",
        caption=f"Throughput against the paper's security level, for each implementation. {OUR_SETS}",
        x_label="Security level (bits)",
        y_label="Throughput (MB/s)",
        points=_points(evidence, "figure2", [(swept(n, s, impl), s, f"n = {n}", impl) for impl, n, s in by_level]),
        share_y=False,
    )
    by_length = product(SWEPT, TABLE_LEVELS, LENGTHS)
    yield Figure(
        kind="lines",
        name="figure3",
        label="Figure 3",
        caption=f"Throughput against the vector length, for each implementation. {OUR_SETS}",
        x_label="Vector length n (bits)",
        y_label="Throughput (MB/s)",
        points=_points(evidence, "figure3", [(swept(n, s, impl), n, f"{s} bits", impl) for impl, s, n in by_length]),
        log2_x=True,
        share_y=False,
    )
    by_threads: list[tuple[Case, int | str, str, str]] = [
        (swept(n, level, threads=threads), f"n = {n}, {level} bits", f"{threads}T", "")
        for threads, n, level in product(THREADS, RECOMMENDED, TABLE_LEVELS)
    ]
    skipped = {}
    for one, _, series, _ in by_threads:
        try:
            evidence.timing("figure4", one)
        except Missing as missing:
            skipped[series] = f" {series} is skipped: {missing}."
    yield Figure(
        kind="bars",
        name="figure4",
        label="Figure 4",
        caption=f"Throughput of the paper's method on 1, 2 and 4 threads. {OUR_SETS}{''.join(skipped.values())}",
        x_label="",
        y_label="Throughput (MB/s)",
        points=_points(evidence, "figure4", by_threads),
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


def _speed_note(evidence: Evidence) -> Iterator[Note]:
    timings = [evidence.find("table3", tabled(4096, impl=impl)) for impl in SWEPT]
    speeds = [
        f"{number(timing.megabytes_per_second.median)} MB/s ({timing.record.vs_chacha20.median:.2f})"
        for timing in timings
        if timing and timing.record.vs_chacha20
    ]
    if len(speeds) == len(SWEPT):
        text = (
            f"At the recommended 128-bit set, one core gives {speeds[0]} by the paper's method, {speeds[1]} by "
            f"carry-less multiplication, and {speeds[2]} in constant time. In brackets: the time over ChaCha20's."
        )
        yield Note(label="speed", text=text, headline=True)


def exhibits(evidence: Evidence, verdicts: Verdicts) -> Iterator[Exhibit]:
    yield from _speed_note(evidence)
    yield Note(
        label="security",
        text="The paper prints no formula for its security levels, so ours was fitted to its tables. It costs the one "
        "attack that the paper considers. Cheaper attacks have since been published (Johansson, Meier and Nguyen, "
        "ePrint 2022/148), and the rotated key allows a cheaper one still: see the chapter on security today.",
        headline=True,
    )
    yield from (_parameter_table(verdicts, table, level) for table, level in enumerate(TABLE_LEVELS, 1))
    yield _throughput_table(evidence, verdicts)
    yield from _figures(evidence)
    yield _our_sets()
    yield from fpga.exhibits(evidence)

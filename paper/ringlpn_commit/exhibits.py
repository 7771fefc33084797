"""The paper's Figure 1 and Table 1, its comparison with Pedersen, its choice of beta, and sweeps over n and beta."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, number, with_interval
from noisebench.impls.pedersen import scheme as pedersen_scheme
from noisebench.impls.ringlpn_commit import bounds
from noisebench.paper.exhibiting import Gaps, Row, Verdicts

from . import exact_checks
from .covering_attack import BETAS
from .experiments import COMPARED, DEGREES, OPERATIONS, SWEPT, SWEPT_BETAS, pedersen, ring
from .formulas import polynomial
from .parameter_rules import parameters

DEVICES = {"hd7950": "Radeon HD 7950", "quadro": "Quadro 2000M", "i7": "Core i7-2860QM"}
PRODUCTS = {"matvec": "Matrix-vector", "field": "Field"}


def _algorithms() -> Table:
    p = parameters()
    products, opening = 2 * p.beta, 2 * p.element_bytes
    return Table(
        name="figure1",
        label="Figure 1",
        caption=f"The scheme's three algorithms, with their counts for the recommended set (n = {p.n}, beta = "
        f"{p.beta}), computed. f is {polynomial([p.n, *p.taps])}, which is our choice.",
        columns=["Algorithm", "Does", "Field products", "Output (bytes)"],
        rows=[
            ["Parameters", f"Draws M and R, of {p.beta} elements each", 0, products * p.element_bytes],
            [
                "Commitment",
                f"Draws r, and e at the rate {float(p.tau):.6f}; y = M m + R r + e",
                products,
                f"{p.commitment_bytes}, and {opening} to open",
            ],
            ["Verification", f"Accepts if y + M m + R r has weight at most {p.max_weight}", products, ""],
        ],
    )


def _table1(verdicts: Verdicts) -> Table:
    def row(device: str, method: str) -> Row:
        rate, cycles, threads, normalised = (
            verdicts[f"ringlpn_commit.t1.{device}.{method}.{cell}"] for cell in ("rate", "cycles", "threads", "norm")
        )
        clock, cores = (verdicts[f"ringlpn_commit.t1.{device}.{cell}"].claim.value for cell in ("clock", "cores"))
        title = f"{DEVICES[device]}: {cores} cores, {clock} MHz"
        return [PRODUCTS[method], title, rate.claim.value, cycles.cell, threads.cell, normalised.cell]

    return Table(
        name="table1",
        label="Table 1",
        caption="One product at n = 1024. The rates are the paper's own measurements, under OpenCL. The other columns "
        "are recomputed from its figures, and show the published value only where it disagrees. The last one takes "
        "the published threads.",
        columns=["Product", "Device", "Products a second (published)", "Cycles", "Threads", "Cycles x threads / cores"],
        rows=[row(device, method) for method, device in product(PRODUCTS, DEVICES)],
    )


def _parts(evidence: Evidence) -> Table:
    def cycles(impl: str, operation: str) -> float:
        return evidence.timing("comparison", ring(impl, operation)).cycles.median

    gaps, steps = Gaps(), ("multiply", "sample", *OPERATIONS)
    rows: list[Row] = [[impl, *(gaps.cell(cycles, impl, step) for step in steps)] for impl in COMPARED]
    return Table(
        name="parts",
        label="One product, and a whole commitment",
        caption="Medians measured on one core, in core cycles (estimated from the timestamp counter where they cannot "
        f"be counted). The paper estimates a commitment as {2 * parameters().beta} products, without the noise. A lone "
        "product keeps its matrix in the cache, and leaves part of a vector idle in fast. All share one sampler, but "
        f"only fast uses VAES where the CPU has it.{gaps}",
        columns=["Implementation", "One product", "Drawing r and e", "Commit", "Verify"],
        rows=rows,
    )


def _per_bit(evidence: Evidence, verdicts: Verdicts) -> Table:
    p, pedersen_bits = parameters(), pedersen_scheme.MESSAGE_BITS
    subjects = [(f"Ring-LPN, {impl}", ring(impl, "commit"), p.n, p.commitment_bytes) for impl in COMPARED]
    subjects.append(("Pedersen, libsodium", pedersen("commit"), pedersen_bits, pedersen_scheme.SIZE))
    rows: list[Row] = []
    gaps = Gaps()
    for label, one, bits, size in subjects:
        row: Row = [label, bits, size, "skipped", "skipped"]
        with gaps.allowed():
            row[3] = with_interval(evidence.timing("comparison", one).cycles * (1 / bits))
            row[4] = evidence.ratio("comparison", pedersen("commit"), one).median * bits / pedersen_bits
        rows.append(row)
    ours, theirs = (verdicts[f"ringlpn_commit.{name}"].claim.value for name in ("abs.cpb", "s5.pedersen_cpb"))
    return Table(
        name="per-bit",
        label="Against Pedersen, for each committed bit",
        caption=f"Measured on one core, with the random bits drawn. Section 5 estimates {ours} cycles a bit on a whole "
        f"GPU, and {theirs} on one CPU core for Pedersen. libsodium has no table for the second base, so a tuned "
        f"Pedersen would be faster than this one.{gaps}",
        columns=["Scheme", "Message bits", "Commitment bytes", "Cycles a bit [95%]", "Times faster, for a bit"],
        rows=rows,
    )


def _choice_of_beta(evidence: Evidence) -> Table:
    gaps = Gaps()

    def row(beta: int) -> Row:
        p = parameters(beta=beta)
        cost = gaps.cell(lambda: f"{evidence.computed('attacks')[str(beta)]['log2_cost']:.1f}")
        lemma2 = bounds.lemma2_log2(p.n, p.length, 2 * p.max_weight + 1)
        rates = [f"{rate:.6f}" for rate in (float(p.tau), p.tau_star)]
        return [beta, p.distance, *rates, p.max_weight, f"{lemma2:.1f}", f"{p.binding_log2:.1f}", cost]

    rows = [row(beta) for beta in BETAS]
    return Table(
        name="beta",
        label="The choice of beta (Section 4)",
        caption="Modelled, at n = 1024 and lambda = 40. The last three columns are log2: the chance that a key is not "
        "binding at distance 2D' + 1, by Lemma 2 and by the exact union bound, and the least cost under Equation 3 "
        f"that our search finds.{gaps}",
        columns=["beta", "D", "tau", "tau*", "D'", "Lemma 2", "Exact", "Equation 3"],
        rows=rows,
    )


def _speed_sweep(evidence: Evidence, name: str, values: Sequence[int], fixed: str) -> Figure:
    points, gaps = [], Gaps()
    for operation, impl, value in product(OPERATIONS, SWEPT, values):
        with gaps.allowed():
            cycles = evidence.timing(f"sweep-{name}", ring(impl, operation, **{name: value})).cycles
            points.append(Point.of(str(value), cycles * (1 / parameters(None, **{name: value}).n), impl, operation))
    return Figure(
        kind="lines",
        name=f"speed-{name}",
        label=f"Speed against {name}",
        caption=f"Measured on one core at {fixed} and lambda = 40, with 95% intervals. Each point has its own noise "
        f"rate, and the points are not equally secure.{gaps}",
        x_label={"n": "Degree n (bits of a message)", "beta": "beta (elements of a commitment)"}[name],
        y_label="Cycles a committed bit",
        points=points,
        log_y=True,
    )


def _sizes() -> Table:
    sets = [parameters(n=n) for n in DEGREES] + [parameters(beta=beta) for beta in SWEPT_BETAS]
    return Table(
        name="sizes",
        label="Size against n and beta",
        caption="Computed, in bytes, for the sets of the two sweeps. The key can be sent as its 32-byte seed.",
        columns=["n", "beta", "tau", "Message", "Commitment", "Opening", "Public key"],
        rows=[
            [p.n, p.beta, f"{float(p.tau):.6f}"] + [count * p.element_bytes for count in (1, p.beta, 2, 2 * p.beta)]
            for p in {str(p): p for p in sets}.values()
        ],
    )


def _speed_note(evidence: Evidence, verdicts: Verdicts) -> Iterator[Note]:
    p = parameters()
    with suppress(Missing):  # the tables give the reason
        fast, paper = (evidence.timing("comparison", ring(impl, "commit")) for impl in ("fast", "paper"))
        gain = evidence.ratio("comparison", pedersen("commit"), ring("fast", "commit")).median
        text = (
            f"A whole commitment, noise included, takes {number(fast.cycles.median / p.n)} cycles a bit on one core, "
            f"and {number(paper.cycles.median / p.n)} by the paper's multiplication; the paper estimated "
            f"{verdicts['ringlpn_commit.abs.cpb'].claim.value} on a GPU. Pedersen on libsodium takes {number(gain)} "
            f"times as long as the first, for {pedersen_scheme.MESSAGE_BITS} bits against {p.n}."
        )
        yield Note(label="speed", text=text, headline=True)


def exhibits(evidence: Evidence, verdicts: Verdicts) -> Iterator[Exhibit]:
    p = parameters()
    yield from _speed_note(evidence, verdicts)
    yield Note(
        label="security",
        text=f"The attack that the paper costs needs 2^{verdicts['ringlpn_commit.s4.queries'].ours} samples, and a "
        f"commitment gives {p.length}, so that attack does not apply. Decoding does: see the chapter on security "
        f"today. Binding holds for all but 2^{p.binding_log2:.1f} of keys.",
        headline=True,
    )
    yield Note(
        label="misprints",
        text="Lemma 2 states the exponent -n(beta - beta(H + 2)) + 1, which is positive. Its proof reaches "
        "-n(beta - beta H - 2) + 1, and we use that. Section 2 gives Hoeffding's bound as 1 - exp(-2 eps^2 N) for "
        "exp(-2 eps^2 N), and Section 5 writes N/n = 38 for 2N/n.",
    )
    yield _algorithms()
    yield _table1(verdicts)
    yield _parts(evidence)
    yield _per_bit(evidence, verdicts)
    yield _choice_of_beta(evidence)
    yield exact_checks.exhibit(evidence)
    yield _speed_sweep(evidence, "n", DEGREES, f"beta = {p.beta}")
    yield _speed_sweep(evidence, "beta", SWEPT_BETAS, f"n = {p.n}")
    yield _sizes()

"""The paper's Tables 1 to 4, its Figure 1 and its phases, from our results. It has no plots of data."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product

from noisebench import catalog
from noisebench.cases import Case, case
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, number, with_interval
from noisebench.impls.ggm.parameters import INPUT_BITS, GgmParameters, MlwrParameters
from noisebench.impls.ggm.scheme import PAPER_RUN_BLOCKS
from noisebench.paper.exhibiting import Cell, Gaps, Row, Verdicts, or_skipped

from . import formulas
from .estimator_rules import security_exhibits
from .experiments import IMPLS, LWR, MLWR, SCHEMES, on_set, published_sets, row_product
from .measured_rules import PROGRAM

RECOMPUTED = "Recomputed; a published value is shown only where ours does not reproduce it."
VARIANTS = {MLWR: "MLWR", LWR: "LWR"}
TABLE_1 = {
    "spring_bch": "SPRING-BCH",
    "spring_crt": "SPRING-CRT",
    "ours_mlwr": "This PRF, MLWR",
    "ours_lwr": "This PRF, LWR",
    "akpw_ring": "BPR12 + AKPW13, ring",
    "bpr_syn_ring": "BPR12, synthesizer, ring",
    "bpr_direct_ring": "BPR12, direct, ring",
    "akpw": "BPR12 + AKPW13",
    "bpr_direct": "BPR12, direct",
    "bpr_ggm": "BPR12, GGM",
    "bpr_ggm_ring": "BPR12, GGM, ring",
    "bpr_syn": "BPR12, synthesizer",
}
# A title, our operation, and the claim of Section 5.3.
PHASE_ROWS = [
    ("Set-up of A", "setup", "setup"),
    ("Pre-computation", "load_key", "precompute"),
    ("Root to leaf", "walk", ""),
    ("Outputting", "output", "output"),
    ("Main loop with outputting", "evaluate", "main"),
    ("The same in counter mode", "counter_run", "ctr_main"),
]


def _median(evidence: Evidence, experiment: str, one: Case, scale: int = 1) -> Cell:
    return evidence.timing(experiment, one).cycles.median * scale


def _with_interval(evidence: Evidence, one: Case) -> Cell:
    return with_interval(evidence.timing("phases", one).cycles)


def _how_measured(evidence: Evidence) -> str:
    timing = evidence.find("phases", case(MLWR, "fast", "evaluate"))
    return f"Measured here, in {timing.cycles_method}." if timing else "Not measured."


def _parameters(scheme: str, name: str | None = None) -> GgmParameters:
    manifest = catalog.manifest(scheme)
    kind = MlwrParameters if scheme == MLWR else GgmParameters
    return kind.read(manifest.named_sets[name] if name else manifest.main_set)


def _cost_table(verdicts: Verdicts) -> Table:
    rows: list[Row] = []
    for name, title in TABLE_1.items():
        cells = [verdicts.get(f"mlwr_prf.t1.{name}.{column}") for column in ("key", "pp", "mul")]
        q = verdicts[f"mlwr_prf.t1.{name}.key"].claim.given["q"]
        rows.append([title, q, *(cell.cell if cell else "-" for cell in cells)])
    return Table(
        name="table1",
        label="Table 1",
        caption=f"Modelled costs of lattice PRFs at 128 bits. {RECOMPUTED} For the earlier schemes the paper prints no "
        "formulas, so ours were fitted to its values; as in the paper, their q is taken at its lower bound.",
        columns=["Scheme", "q", "Key (bytes)", "Public (bytes)", "Multiplications (thousands)"],
        rows=rows,
    )


def _trees() -> Table:
    main = _parameters(MLWR)
    trees = {
        "MLWR, as a binary tree": main.model_copy(update={"omega": 2}),
        **{f"{variant}, as implemented": _parameters(scheme) for scheme, variant in VARIANTS.items()},
    }
    return Table(
        name="figure1",
        label="Figure 1",
        caption="The paper has a diagram of the binary GGM tree for 3 input bits. In its place: the trees for "
        f"{INPUT_BITS} input bits, computed. One value of the PRF walks from the root to a leaf.",
        columns=["Tree", "Children of a node", "Depth", "A node's secret (bits)", "A leaf's output (bytes)"],
        rows=[[title, p.arity, p.depth, p.secret_bits, p.block_bytes] for title, p in trees.items()],
    )


def _parameter_table(verdicts: Verdicts, table: int, scheme: str, columns: Mapping[str, str]) -> Table:
    counted = {
        MLWR: "mul counts the multiplications of one level, and cost those from the root to a leaf.",
        LWR: "mul counts the multiplications from the root to a leaf.",
    }[scheme]
    inputs = ["d", "m", "n", "logB"] if scheme == MLWR else ["m", "n", "logB"]
    rows: list[Row] = [
        [
            *(_parameters(scheme, name).values()[key] for key in inputs),
            *(verdicts[f"mlwr_prf.t{table}.{name}.{column}"].cell for column in columns),
        ]
        for owner, name in published_sets()
        if owner == scheme
    ]
    return Table(
        name=f"table{table}",
        label=f"Table {table}",
        caption=f"{VARIANTS[scheme]} parameters, with q = 2^16. Security is quantum core-SVP in the paper's own model, "
        f"and mem is the size of A. {counted} {RECOMPUTED}",
        columns=[*inputs, *columns.values()],
        rows=rows,
    )


def _speed_table(evidence: Evidence, verdicts: Verdicts) -> Table:
    rows: list[Row] = []
    gaps = Gaps()
    quoted = [("SPRING-BCH", "Ivy Bridge", "bch_ivy"), ("SPRING-BCH", "Haswell", "bch_hsw")]
    for title, cpu, name in [*quoted, ("SPRING-CRT", "Ivy Bridge", "crt_ivy")]:
        verdict = verdicts[f"mlwr_prf.t3.{name}"]
        rows.append([title, cpu, verdict.claim.value, verdict.ours or "skipped", "", verdict.verdict])
    for scheme, variant in VARIANTS.items():
        verdict = verdicts[f"mlwr_prf.t3.{variant.lower()}"]
        cells = [gaps.cell(_with_interval, evidence, case(scheme, impl, "counter_run")) for impl in IMPLS]
        rows.append([f"This PRF, {variant}", "Skylake", verdict.claim.value, *cells, verdict.verdict])
    return Table(
        name="table3",
        label="Table 3",
        caption=f"Cycles a byte in counter mode; for this PRF, over {PAPER_RUN_BLOCKS} blocks with the "
        f"pre-computation, and with 95% intervals. {_how_measured(evidence)} Our SPRING is built for this CPU "
        f"in every row; its own chapter follows each row's instruction set.{gaps}",
        columns=["Scheme", "Their CPU", "Published", "Ours, paper", "Ours, fast", "Verdict"],
        rows=rows,
    )


def _phase_table(evidence: Evidence, verdicts: Verdicts) -> Table:
    rows: list[Row] = []
    gaps = Gaps()
    for title, operation, name in PHASE_ROWS:
        verdict = verdicts.get(f"mlwr_prf.s5_3.{name}")
        row: Row = [title, verdict.claim.value if verdict else "-"]
        for scheme, impl in product(SCHEMES, IMPLS):
            scale = _parameters(scheme).block_bytes if operation == "counter_run" else 1
            row.append(gaps.cell(_median, evidence, "phases", case(scheme, impl, operation), scale))
        rows.append(row)
    return Table(
        name="phases",
        label="Section 5.3",
        caption=f"Median cycles by phase, for one block. {_how_measured(evidence)} The paper gives them for MLWR only, "
        "and we read its main loop as including the outputting. The set-up of MLWR fast includes the transform of "
        f"A.{gaps}",
        columns=["Phase", "Published", *(f"{VARIANTS[scheme]}, {impl}" for scheme, impl in product(SCHEMES, IMPLS))],
        rows=rows,
    )


def _every_set(evidence: Evidence) -> Iterator[Exhibit]:
    rows: list[Row] = []
    points, gaps = [], Gaps()
    for scheme, name in published_sets():
        medians = [
            gaps.cell(_median, evidence, "sets", on_set(scheme, name, impl, operation))
            for operation, impl in product(("walk", "stream"), IMPLS)
        ]
        rows.append([VARIANTS[scheme], name, formulas.walk_multiplications(_parameters(scheme, name)), *medians])
        for impl in IMPLS:
            with gaps.allowed():
                cycles = evidence.timing("sets", on_set(scheme, name, impl, "stream")).cycles
                points.append(Point.of(name, cycles, impl, VARIANTS[scheme]))
    yield Table(
        name="sets",
        label="Every published set",
        caption="The paper's modelled multiplications from root to leaf, and our median cycles for that walk and for a "
        f"byte in counter mode. {_how_measured(evidence)} Our walk computes only the rows that hold a child's secret, "
        f"which may be fewer than the m/omega of the model.{gaps}",
        columns=["Variant", "Set", "Multiplications", "Walk, paper", "Walk, fast", "A byte, paper", "A byte, fast"],
        rows=rows,
    )
    if points:
        yield Figure(
            kind="bars",
            name="counter-mode",
            label="Counter mode on every published set",
            caption=f"The paper implemented d256m16n3 and m1840n800. {_how_measured(evidence)} With 95% "
            f"intervals.{gaps}",
            x_label="Parameter set",
            y_label="Cycles a byte",
            points=points,
        )


def _missing_work_note(evidence: Evidence) -> Note:
    """The published program does one product of degree 256 and two of degree 128 in each row."""
    half = evidence.ratio("phases", row_product(128), row_product(256)).median
    factor = 3 / (1 + 2 * half)
    ours = evidence.timing("phases", case(MLWR, "paper", "counter_run")).cycles.median
    published = evidence.published("mlwr_prf.t3.mlwr")
    standing = "is within reach of the method" if ours <= published else "is not reached by our code for the method"
    text = (
        f"As we read {PROGRAM}, it does 5/9 of the multiplications. With our code for their "
        f"method, all of them take {factor:.2f} times as long as that share. If the published {published} cycles a "
        "byte came from that program, which we infer and cannot show, the whole function would have cost it about "
        f"{published * factor:.0f}. The figure {standing}: ours, doing all the work, takes {number(ours)} on this CPU."
    )
    return Note(label="missing multiplications", text=text, headline=True)


def _counter_note(evidence: Evidence) -> Note:
    p = _parameters(MLWR)
    implied = p.m * evidence.published("mlwr_prf.s5_3.ctr_main") / evidence.published("mlwr_prf.s5_3.ctr_output")
    text = (
        f"The paper's counts for counter mode imply {implied:.2f} row products a block, if the main loop includes the "
        f"outputting. A run of {PAPER_RUN_BLOCKS} blocks needs {formulas.rows_per_block(p, PAPER_RUN_BLOCKS):.2f}. "
        f"As we read {PROGRAM}, its counter mostly stays on one leaf. That would explain the gap, which is an "
        "inference."
    )
    return Note(label="counter mode", text=text)


def _speed_note(evidence: Evidence) -> Note:
    mlwr, lwr = (evidence.timing("phases", case(scheme, "fast", "counter_run")).cycles.median for scheme in SCHEMES)
    text = (
        f"Counter mode takes {number(mlwr)} cycles a byte for MLWR with an exact floating-point FFT, and {number(lwr)} "
        "for LWR when many leaves share each pass over the matrix. The paper reports "
        f"{evidence.published('mlwr_prf.t3.mlwr')} and {evidence.published('mlwr_prf.t3.lwr')}, on another CPU."
    )
    return Note(label="speed", text=text, headline=True)


def exhibits(evidence: Evidence, verdicts: Verdicts) -> Iterator[Exhibit]:
    for note in (_speed_note, _missing_work_note, _counter_note):
        with suppress(Missing):  # the tables give the reason
            yield note(evidence)
    first, sizes = {"sec": "security (bits)", "omega": "omega"}, {"mem": "mem (bytes)", "depth": "depth"}
    yield _cost_table(verdicts)
    yield _trees()
    yield _parameter_table(verdicts, 2, MLWR, first | {"mul": "mul"} | sizes | {"cost": "cost"})
    yield _speed_table(evidence, verdicts)
    yield _parameter_table(verdicts, 4, LWR, first | {"rows": "m/omega"} | sizes | {"mul": "mul"})
    yield from or_skipped("Security today", security_exhibits(evidence))
    yield _phase_table(evidence, verdicts)
    yield from _every_set(evidence)

"""The recommended set's field and binding bound, worked out again by SageMath."""

from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Note, Table

from .formulas import polynomial
from .parameter_rules import parameters

LABEL = "Exact checks by SageMath"
_P = parameters()
EXACT = {
    "field-and-binding": (
        "noisebench.estimators.exact.commitment:check",
        {"n": _P.n, "beta": _P.beta, "max_weight": _P.max_weight, "security": _P.security},
    )
}


def _answer(holds: bool) -> str:
    return "yes" if holds else "NO"


def exhibit(evidence: Evidence) -> Table | Note:
    try:
        sage = evidence.computed("field-and-binding")
    except Missing as missing:
        return Note(label=LABEL, text=f"Skipped: it {missing}.")
    ours = _P.binding_log2
    rows = [
        ("Least irreducible f with the fewest terms", polynomial([_P.n, *_P.taps]), polynomial(sage["modulus"])),
        ("log2 of the bound on keys that do not bind", f"{ours:.6f}", f"{sage['binding_log2']:.6f}"),
        (f"That bound is within 2^-{_P.security}", _answer(ours <= -_P.security), _answer(sage["binds"])),
    ]
    return Table(
        name="exact",
        label=LABEL,
        caption="Computed for the recommended set. SageMath searches for f with its own test of irreducibility, and "
        f"sums the ball of radius 2D' = {2 * _P.max_weight} in exact integers, where we use floating point.",
        columns=["Check", "Ours", "SageMath", "Agree"],
        rows=[[check, mine, theirs, _answer(mine == theirs)] for check, mine, theirs in rows],
    )

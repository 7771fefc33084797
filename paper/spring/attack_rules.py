"""Rules for the security analysis of Section 3 and Appendix A. They check its arithmetic, not its attacks."""

import math
from itertools import count

from noisebench.claims import Question
from noisebench.estimators.spring import formulas
from noisebench.evidence import Evidence
from noisebench.impls.spring.parameters import N, Q
from noisebench.outcomes import Context, Outcome, Recomputed
from noisebench.study import Rules

MACAULAY_DEGREE = 12  # the degree that Section 3.4 argues is too low
SHORT_INPUT_SLIP = "The printed rows, advantage and cost agree with each other, and would follow from k = 80."

rules = Rules()


def _log(claim: Question, name: str) -> int:
    """Of a parameter that is a power of two."""
    return claim.integer(name).bit_length() - 1


@rules("s3_3.bch_*", "app.orig_cost")
def quoted_from_spring(_claim: Question, _: Evidence) -> Outcome:
    return Context("Quoted from the original SPRING paper (FSE 2014), with no derivation.")


@rules("app.legall_exp")
def quoted_from_le_gall(_claim: Question, _: Evidence) -> Outcome:
    return Context("Quoted from Le Gall's bounds for rectangular matrix multiplication (FOCS 2012).")


@rules("s3_1.false_pos")
def birthday_false_positives(claim: Question, _: Evidence) -> Outcome:
    k, p, t = map(claim.integer, "kpt")
    working = f"2^(2k)/p^(2^t n) = 2^{2 * k}/{p}^{2**t * N}."
    return Recomputed(2 * k - 2**t * N * math.log2(p), "paper-formula", working)


@rules("s3_1.advantage")
def birthday_advantage(claim: Question, _: Evidence) -> Outcome:
    working = '(1 - 1/q)^(2n) 2^(2(k - 2))/q^n, which the paper gives as "around" a round number.'
    return Recomputed(formulas.birthday_advantage(claim.integer("k")), "paper-formula", working, approximate=True)


@rules("s3_1.calls")
def birthday_calls(claim: Question, _: Evidence) -> Outcome:
    return Recomputed(claim.integer("k") - 1, "paper-formula", "Every input whose last bit is 0: 2^(k - 1).")


@rules("s3_1.length")
def birthday_data(claim: Question, _: Evidence) -> Outcome:
    k, bits = claim.integer("k"), N * _log(claim, "p")
    return Recomputed(k - 1 + math.log2(bits), "paper-formula", f"2^{k - 1} blocks of at most {bits} bits.")


@rules("s3_2.false_pos")
def lattice_false_positives(claim: Question, _: Evidence) -> Outcome:
    p = claim.integer("p")
    least, k, scale = formulas.best_lattice_attack(Q / p)
    working = (
        f"The exact volume of the paper's ball over the determinant, with sigma = q/p. Over all k and K it is least at "
        f"k = {k}, K = {scale}. With sigma = (q - 1)/p it is 2^{formulas.best_lattice_attack((Q - 1) / p)[0]:.1f}."
    )
    return Recomputed(least, "paper-formula", working, printed_as="at_least")


@rules("s3_2.K")
def lattice_scale(claim: Question, _: Evidence) -> Outcome:
    sigma = Q / claim.integer("p")
    working = (
        "The whole number K with the fewest false positives. The real optimum is sigma sqrt(n/12) = "
        f"{sigma * math.sqrt(N / 12):.2f}; the paper's rule of thumb, sigma sqrt(n), leaves out the 12."
    )
    return Recomputed(formulas.best_lattice_attack(sigma)[2], "paper-formula", working)


@rules("s3_4.min_i")
def least_overdetermined(_claim: Question, _: Evidence) -> Outcome:
    least = next(i for i in count() if N * 2**i / Q > formulas.unknowns(i))
    return Recomputed(least, "paper-formula", "The least i with n 2^i/q > n (i + 1).")


@rules("s3_4.i12.equations")
def few_equations(claim: Question, _: Evidence) -> Outcome:
    i = claim.integer("i")
    working = (
        f"The sum over the degrees d of n C({i}, d - 1)/q, each rounded down. That rounding is our reading: the "
        f"paper's n 2^i/q is {N * 2**i / Q:.0f}."
    )
    return Recomputed(sum(formulas.leaked_equations(i).values()), "fitted", working)


@rules("s3_4.i64.equations")
def many_equations(claim: Question, _: Evidence) -> Outcome:
    return Recomputed(math.log2(N * 2 ** claim.integer("i") / Q), "paper-formula", "n 2^i/q.")


@rules("s3_4.i*.unknowns")
def unknowns(claim: Question, _: Evidence) -> Outcome:
    return Recomputed(formulas.unknowns(claim.integer("i")), "paper-formula", "n (i + 1).")


@rules("s3_4.i64.degree")
def largest_degree(claim: Question, _: Evidence) -> Outcome:
    degree = max(formulas.leaked_equations(claim.integer("i")))
    return Recomputed(degree, "paper-formula", "1 + HW(x), for the input with all i bits set.")


@rules("s3_4.i64.monomials")
def macaulay_columns(claim: Question, _: Evidence) -> Outcome:
    variables = claim.integer("unknowns")
    working = f"C({variables + MACAULAY_DEGREE - 1}, {MACAULAY_DEGREE}), whose exponent the paper rounds up."
    columns = formulas.monomials(variables, MACAULAY_DEGREE)
    return Recomputed(math.log2(columns), "paper-formula", working, printed_as="ceil")


@rules("s3_4.i64.multiples")
def macaulay_rows(claim: Question, _: Evidence) -> Outcome:
    rows = formulas.multiples(claim.integer("unknowns") // N - 1, MACAULAY_DEGREE)
    working = f"Each equation of degree d, times each monomial of degree {MACAULAY_DEGREE} - d; rounded up as before."
    return Recomputed(math.log2(rows), "paper-formula", working, printed_as="ceil")


@rules("app.k*.i0")
def correlation_length(claim: Question, _: Evidence) -> Outcome:
    length = formulas.correlation_length(claim.integer("kappa"))
    return Recomputed(length, "paper-formula", "(4n/kappa) log(q) + 2 ln(kappa).")


@rules("app.k64.rows")
def correlation_rows(claim: Question, _: Evidence) -> Outcome:
    return Recomputed(claim.integer("kappa") // 2, "paper-formula", "2^(kappa/2) vectors.")


@rules("app.k64.legall")
def rectangular_cost(claim: Question, _: Evidence) -> Outcome:
    log_rows, exponent = _log(claim, "rows"), claim.real("exponent")
    cause = "The printed figure equals the number of entries in the matrix, 2^32 x 2^72."
    working = f"(2^{log_rows})^{exponent}."
    return Recomputed(log_rows * exponent, "paper-formula", working, corrected="112", cause=cause)


@rules("app.k*.strassen")
def strassen_cost(claim: Question, _: Evidence) -> Outcome:
    log_rows, log_columns = _log(claim, "rows"), _log(claim, "cols")
    cost, side = formulas.strassen_gram_cost(log_rows, log_columns), min(log_rows, log_columns)
    working = (
        f"2^{cost - side * math.log2(7):.0f} square products of 7^{side} multiplications, for the printed "
        f"2^{log_rows} rows and 2^{log_columns} columns."
    )
    return Recomputed(cost, "paper-formula", working)


@rules("app.k128.rows")
def short_input_rows(claim: Question, _: Evidence) -> Outcome:
    rows = _log(claim, "kappa") + claim.integer("k") - claim.integer("i0")
    return Recomputed(rows, "paper-formula", "kappa 2^(k - i_0).", corrected="29", cause=SHORT_INPUT_SLIP)


@rules("app.k128.advantage")
def short_input_advantage(claim: Question, _: Evidence) -> Outcome:
    advantage = 2 * (_log(claim, "kappa") + claim.integer("k") - claim.integer("i0")) - claim.integer("kappa")
    working = "kappa^2 2^(2(k - i_0) - kappa)."
    return Recomputed(advantage, "paper-formula", working, corrected="-70", cause=SHORT_INPUT_SLIP)

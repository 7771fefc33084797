"""Rules for the sizes, rates and probabilities of Sections 1 and 2."""

import math
from fractions import Fraction

from noisebench.claims import Question
from noisebench.estimators.spring.rounding import preimages
from noisebench.evidence import Evidence
from noisebench.impls.spring.model import BCH_GENERATOR
from noisebench.impls.spring.parameters import PRF_SYMBOLS, N, Q
from noisebench.outcomes import Outcome, Recomputed
from noisebench.study import Rules

from . import formulas
from .formulas import KEPT, UNIT_BITS

BCH_DEGREE = BCH_GENERATOR.bit_length() - 1
BCH_BITS = N - 1 - BCH_DEGREE

rules = Rules()


def _table_ratio(evidence: Evidence, above: str, below: str) -> tuple[float, str]:
    top, bottom = (evidence.published(f"spring.t1.{name}") for name in (above, below))
    return top / bottom, f"{top:g}/{bottom:g}"


@rules("abs.vs_aesni")
def against_aes(_: Question, evidence: Evidence) -> Outcome:
    ratio, fraction = _table_ratio(evidence, "hsw.rs", "hsw.aes")
    return Recomputed(ratio, "arithmetic", f"{fraction}, from the Haswell row of Table 1.")


@rules("s1_2.vs_aesni")
def against_aes_with_avx2(_: Question, evidence: Evidence) -> Outcome:
    ratio, fraction = _table_ratio(evidence, "hsw.rs", "hsw.aes")
    older, _fraction = _table_ratio(evidence, "ivy.rs", "ivy.aes")
    working = f"{fraction}: the sentence is about AVX2, which only the Haswell row of Table 1 has."
    cause = f"The abstract says four. Five fits the Ivy Bridge row, which gives {older:.1f}."
    return Recomputed(ratio, "arithmetic", working, corrected="4", cause=cause)


@rules("s1_2.vs_crt")
def against_crt(_: Question, evidence: Evidence) -> Outcome:
    ratio, fraction = _table_ratio(evidence, "ivy.crt", "ivy.rs")
    return Recomputed(ratio, "arithmetic", f"{fraction}, from the one row of Table 1 that has both.")


@rules("s1.key_size")
def key_size(claim: Question, _: Evidence) -> Outcome:
    units = claim.integer("k") + 1
    return Recomputed(units * UNIT_BITS / 8000, "paper-formula", f"{units} units of {UNIT_BITS / 8:g} bytes.")


@rules("s1_1.bit_bias")
def least_bias(claim: Question, _: Evidence) -> Outcome:
    q = claim.integer("q")
    least = min(Fraction(abs(q - 2 * ones), q) for ones in range(q + 1))
    return Recomputed(str(least), "paper-formula", f"The least |Pr[0] - Pr[1]| over all splits of {q} values in two.")


@rules("s1_1.bch_bias")
def bch_bias(claim: Question, _: Evidence) -> Outcome:
    q, distance = claim.integer("q"), claim.integer("d")
    working = (
        f"log({q}^-{distance}), rounded down. A bias taken as the distance of Pr[0] from 1/2 is half as large, and "
        "rounds to the same exponent."
    )
    return Recomputed(-distance * math.log2(q), "paper-formula", working, printed_as="floor")


@rules("s1_1.bch_slowdown")
def bch_slowdown(_claim: Question, _: Evidence) -> Outcome:
    return Recomputed(N / BCH_BITS, "paper-formula", f"{N} bits a product against {BCH_BITS}.")


@rules("s1_2.bch_out_bits")
def bch_output(_claim: Question, _: Evidence) -> Outcome:
    working = f"The dimension of the code: its length {N - 1}, less the degree {BCH_DEGREE} of its generator."
    return Recomputed(BCH_BITS, "paper-formula", working)


@rules("s1_2.reject_rate")
def rejection_rate(claim: Question, _: Evidence) -> Outcome:
    return Recomputed(100 / claim.integer("q"), "paper-formula", f"One value in {claim.integer('q')}.")


@rules("s1_2.rel_speed")
def relative_rate(claim: Question, _: Evidence) -> Outcome:
    bits = formulas.mean_bits(claim.integer("p"))
    return Recomputed(bits / N, "paper-formula", f"{bits:.2f} bits a product on average, against {N}.")


@rules("s1_2.out_bits")
def mean_output(claim: Question, _: Evidence) -> Outcome:
    bits = formulas.mean_bits(claim.integer("p"), claim.integer("d"))
    return Recomputed(bits, "paper-formula", f"n log(p) x {KEPT}.")


@rules("s1_2.vs_bch_bits")
def output_against_bch(claim: Question, _: Evidence) -> Outcome:
    bits = formulas.mean_bits(claim.integer("p"))
    return Recomputed(bits / BCH_BITS, "paper-formula", f"{bits:.1f} bits a product against {BCH_BITS}.")


@rules("s2_1.uniform")
def inputs_per_symbol(claim: Question, _: Evidence) -> Outcome:
    counts = preimages(claim.integer("p"), "printed")
    found = " to ".join(map(str, sorted({min(counts), max(counts)})))
    working = f"Of x = 0..{Q - 2}, floor(p x/q) sends {counts[0]} to the first symbol and {counts[-1]} to the last."
    cause = "The formula should be floor(p x/(q - 1)), the top bits, as Section 1.2 has it. That one is uniform."
    return Recomputed(found, "paper-formula", working, corrected="15 to 17", cause=cause)


@rules("s2_1.poly_bits")
def unit_size(_claim: Question, _: Evidence) -> Outcome:
    return Recomputed(UNIT_BITS, "paper-formula", f"A unit is its {N} non-zero values at the roots: {N} log {Q - 1}.")


@rules("s2_1.mini_bits")
def bootstrap_output(claim: Question, _: Evidence) -> Outcome:
    blocks, bits = 2 ** claim.integer("k"), N * round(math.log2(claim.integer("p")))
    return Recomputed(blocks * bits, "paper-formula", f"{blocks} blocks of {bits} bits, if nothing is rejected.")


@rules("s2_1.mini_polys", "s2_1.mini_polys2")
def bootstrap_units(claim: Question, _: Evidence) -> Outcome:
    blocks, p = 2 ** claim.integer("k"), claim.integer("p")
    bits = blocks * formulas.mean_bits(p)
    units = int(bits // UNIT_BITS)
    failure = formulas.shortfall(blocks * N, math.ceil(units * UNIT_BITS / math.log2(p)))
    working = f"{blocks} blocks give {bits:.0f} bits on average, and too few for {units} units with probability "
    return Recomputed(units, "paper-formula", f"{working}2^{failure:.0f}.")


@rules("s2_1.mini_key")
def bootstrap_key(_claim: Question, _: Evidence) -> Outcome:
    working = f"5 units of {UNIT_BITS / 8:g} bytes. The paper's approximate figure is this rounded up to hundreds."
    return Recomputed(round(5 * UNIT_BITS / 8), "paper-formula", working, printed_as="ceil", approximate=True)


@rules("s2_1.nano_key")
def circular_key(_claim: Question, _: Evidence) -> Outcome:
    return Recomputed(round(3 * UNIT_BITS), "paper-formula", f"3 units of {UNIT_BITS:g} bits.")


@rules("s2_1.waste.*")
def wasted_share(claim: Question, _: Evidence) -> Outcome:
    d = claim.integer("d")
    working = f"1 - ({KEPT})^{d - 1}: a good coefficient is lost if another in its group is rejected."
    return Recomputed(formulas.waste(d), "paper-formula", working)


@rules("s2_1.prf_fail")
def prf_failure(claim: Question, _: Evidence) -> Outcome:
    by_groups = " and ".join(f"2^{formulas.shortfall(N, PRF_SYMBOLS, d):.1f} at d = {d}" for d in (8, 16))
    working = (
        f"The exact binomial tail from {N - PRF_SYMBOLS + 1} rejections; from {N - PRF_SYMBOLS} it is "
        f"2^{formulas.shortfall(N, PRF_SYMBOLS + 1):.1f}. The bound needs d = 1: it would be {by_groups}."
    )
    failure = formulas.shortfall(N, PRF_SYMBOLS, claim.integer("d"))
    return Recomputed(failure, "paper-formula", working, printed_as="at_most")

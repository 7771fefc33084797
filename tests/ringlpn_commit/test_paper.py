"""The paper's formulas and verdicts."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest
from harness import verdicts_without_timings
from scipy import optimize, stats

from noisebench.paper.ringlpn_commit import covering_attack, formulas
from noisebench.paper.ringlpn_commit.covering_attack import Attack

TAU = 0.128118


@cache
def verdicts():
    return {name.partition(".")[2]: one for name, one in verdicts_without_timings("ringlpn_commit").items()}


def test_verdicts():
    counts = Counter(one.verdict for one in verdicts().values())
    # The skipped rows need timings, and are then context.
    assert counts == {"reproduced": 30, "erratum": 6, "underspecified": 4, "context": 14, "skipped": 7}
    assert {name: one.ours for name, one in verdicts().items() if one.verdict == "erratum"} == {
        "s4.binding": "-39.08",
        "s4.target": "128.80",
        "s1.security": "131.19",
        "s3.lemma1": "3331.44",
        "abs.cpb": "104.14",
        "t1.hd7950.field.norm": "2806.31",
    }
    assert verdicts()["s4.beta"].ours == "21"


@pytest.mark.parametrize(("n", "tau", "security"), [(1024, TAU, 40), (256, 0.01, 80), (4096, 0.2, 1)])
def test_lemma_1_solves_its_equation(n, tau, security):
    def excess(length):
        tau_star = tau + math.sqrt(security / (2 * math.log2(math.e) * length))
        return length * (1 - 2 * tau_star) - 2 * n

    assert formulas.lemma1_least_length(n, tau, security) == pytest.approx(optimize.brentq(excess, 1, 1e6))
    assert excess(formulas.lemma1_as_printed(n, tau, security)) < 0


def test_the_claims_table_has_the_printed_form_of_lemma_1():
    assert f"{formulas.lemma1_as_printed(1024, TAU, 40):.1f}" == verdicts()["s3.lemma1"].claim.value


@pytest.mark.parametrize(("length", "rank", "radius"), [(390, 101, 84), (7, 4, 2), (24, 12, 4)])
def test_covering_radius(length, rank, radius):
    """The paper asks for a ball that is strictly larger than 2^(n - l), so the Hamming code's 1 becomes 2."""
    assert covering_attack.covering_radius(length, rank) == radius
    assert sum(math.comb(length, i) for i in range(radius)) <= 2 ** (length - rank)
    assert sum(math.comb(length, i) for i in range(radius + 1)) > 2 ** (length - rank)


@pytest.mark.parametrize(
    ("attack", "q"), [(Attack(6, 101, 9, 28, 2, 101, 30), 2**105), (Attack(6, 108, 10, 16, 3, 106, 38), 2**112)]
)
def test_equation_3_in_exact_arithmetic(attack, q):
    n, tau, (t, b, a, guessed, w0, rank, w1) = 1024, Fraction(str(TAU)), attack
    covered, m, s = n - t * b - guessed, q - n - t * 2**b, math.ceil(n / a)

    def at_most(w, j):
        return sum(math.comb(j, i) * tau**i * (1 - tau) ** (j - i) for i in range(w + 1))

    iteration = a * q * n + (n + 1) * t * q + (covered - rank) * (2 * m + 2**rank)
    iteration += sum(math.comb(guessed, i) * (m * i + rank * 2**rank) for i in range(w0 + 1))
    tables = sum((3 * 2**s - 4) * (n - i * s - s) for i in range(a))
    cost = tables + iteration / (at_most(w0, guessed) * at_most(w1, covered))
    assert covering_attack.log2_cost(n, TAU, attack, float(q)) == pytest.approx(math.log2(cost), abs=1e-9)


def test_noise_is_redrawn_far_more_rarely_than_hoeffding_allows():
    assert math.log2(stats.binom.sf(3012, 19456, TAU)) == pytest.approx(-89.7, abs=0.05)

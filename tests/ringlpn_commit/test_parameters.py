"""Parameter generation and the field, against values that were got another way."""

import math
from fractions import Fraction
from itertools import product

import pytest

from noisebench import catalog
from noisebench.errors import InputError
from noisebench.impls.pedersen import ristretto
from noisebench.impls.ringlpn_commit import bounds, field

MANIFEST = catalog.manifest("ringlpn-commit")


def ball(length, radius):
    shell, total = 1, 1
    for weight in range(1, radius + 1):
        shell = shell * (length - weight + 1) // weight
        total += shell
    return total


def test_the_recommended_set():
    p = MANIFEST.parameters()
    assert (p.length, p.distance, p.max_weight, p.tau) == (19456, 6024, 3012, Fraction("0.128118"))
    assert round(p.tau_star, 6) == 0.154811
    assert p.taps == (19, 6, 1, 0)


@pytest.mark.parametrize(("n", "beta", "security"), list(product((201, 256, 1024), (9, 19, 40), (1, 20, 40))))
def test_generated_sets_bind(n, beta, security):
    """In integers: Theorem 1's distance fails for at most 2^-lambda of all keys."""
    p = MANIFEST.parameters({"n": n, "beta": beta, "lambda": security})
    close_words = ball(p.length, 2 * p.max_weight) << 2 * n
    assert close_words << p.security <= 2**p.length
    assert p.binding_log2 == pytest.approx(math.log2(close_words) - p.length, abs=1e-6)
    assert p.beta >= math.ceil(2 / (1 - 2 * p.tau_star))
    assert p.distance + 1 >= p.length / 3 + 2 or bounds.lemma2_log2(n, p.length, p.distance + 1) > -p.security


def test_the_distance_is_lowered_where_lemma_2_is_too_kind():
    assert bounds.lemma2_log2(16, 48, 4) <= -1 < bounds.union_bound_log2(16, 48, 5)
    assert bounds.design_distance(16, 48, 1) == 3


@pytest.mark.parametrize(("n", "count"), [(2, 1), (6, 9), (7, 18), (10, 99), (12, 335)])
def test_irreducible_polynomials_are_as_many_as_gauss_says(n, count):
    all_taps = (tuple(i for i in reversed(range(n)) if g >> i & 1) for g in range(2**n))
    assert sum(field.is_irreducible(n, taps) for taps in all_taps) == count


def test_a_product_of_two_large_factors_is_reducible():
    """Both factors have degree 31, so neither the sieve nor X^(2^62) = X notices."""
    f = field.multiply(2**31 + 2**3 + 1, 2**31 + 2**6 + 1, 64, ())
    assert not field.is_irreducible(62, tuple(i for i in reversed(range(62)) if f >> i & 1))


@pytest.mark.parametrize(
    ("n", "taps"), [(128, (7, 2, 1, 0)), (163, (7, 6, 3, 0)), (233, (74, 0)), (283, (12, 7, 5, 0)), (409, (87, 0))]
)
def test_search_finds_the_polynomials_of_gcm_and_the_nist_curves(n, taps):
    assert field.search(n) == taps


@pytest.mark.parametrize("n", [pytest.param(n, marks=[pytest.mark.exhaustive] * (n > 2048)) for n in field.SEARCHED])
def test_remembered_polynomials_are_what_the_search_finds(n):
    assert field.search(n) == field.SEARCHED[n]


@pytest.mark.parametrize(
    ("written", "rule"),
    [
        ({"n": 0}, "n must be from 16 to 8192"),
        ({"n": "2^40"}, "n must be from 16 to 8192"),
        ({"beta": 2}, "beta must be from 3"),
        ({"lambda": 0}, "lambda must be from 1"),
        ({"n": 8192, "beta": 65}, "beta n must be at most"),
        ({"beta": 3}, "no room for noise"),
        ({"n": 16, "beta": 3, "lambda": 256}, "no room for noise"),
        ({"beta": 18.5}, "not a whole number"),
    ],
)
def test_impossible_sets_name_their_rule(written, rule):
    with pytest.raises(InputError, match=rule):
        MANIFEST.parameters(written)


def test_ristretto_generator_has_the_stated_order():
    assert ristretto.times(ristretto.ORDER, ristretto.GENERATOR) == ristretto.IDENTITY != ristretto.GENERATOR

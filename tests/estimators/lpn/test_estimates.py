"""The cost formulas, against published figures, exact arithmetic and exhaustive searches."""

import json
import math
from functools import cache
from itertools import product

import pytest
from harness import noisebench

from noisebench import catalog, security
from noisebench.claims import read_claims
from noisebench.estimators.lpn import bkw, decoding, plans
from noisebench.estimators.lpn.plans import Limits
from noisebench.paper.ringlpn_commit import covering_attack
from noisebench.parameters import parse_words


def estimate(line):
    subject, *words = line.split()
    return security.estimate(subject, parse_words(words))


@cache
def costs(line):
    return {cost.name: cost for cost in estimate(line).attacks}


def test_the_standard_instance_is_near_2_to_the_80():
    """Guo, Johansson and Londahl put LPN(512, 1/8) just below 2^80, and below all the earlier attacks."""
    times = [costs("lpn k=512 tau=1/8")[name].log2_time for name in ("covering_codes", "lf2", "lf1", "bkw")]
    assert times == sorted(times) and times[0] == pytest.approx(80, abs=1)


def test_covering_codes_cost_a_little_more_than_the_commitment_papers_equation_3():
    theirs, _ = covering_attack.search(1024, 0.128118)
    assert 0 < costs("ringlpn-commit")["covering_codes"].log2_time - theirs < 6


def test_the_commitment_is_judged_by_the_samples_that_exist():
    done = noisebench("estimate", "ringlpn-commit", "--json")
    found = json.loads(done.stdout)
    attacks = {one["name"]: one for one in found["attacks"]}
    assert done.returncode == 0 and found["complete"]
    assert (found["cheapest"], round(found["security"])) == ("may_ozerov", 211)
    for name, one in attacks.items():
        assert bool(one["conditional"]) == (name in ("bkw", "lf1", "lf2", "covering_codes"))
        assert one["conditional"] or (one["log2_samples"] or 0) <= math.log2(19456)
    assert attacks["double_opening"]["log2_time"] is None and "2^-45.4" in attacks["double_opening"]["assumptions"]


def test_the_papers_levels():
    paper = catalog.paper("ringlpn_commit")
    assert [level.bits for level in paper.study.levels(read_claims(paper.claims_file))] == [140, 130]


@pytest.mark.parametrize(("n", "k", "w"), [(19456, 1024, 2493), (456, 24, 58), (10, 10, 0)])
def test_clean_draws_in_exact_arithmetic(n, k, w):
    exact = math.log2(math.comb(n, w)) - math.log2(math.comb(n - k, w))
    assert decoding.log2_clean_draws(n, k, w) == pytest.approx(exact)


def test_a_large_pool_is_within_a_bit_of_endless_samples():
    draws = costs("lpn k=512 tau=1/8")["pooled_gauss"].details["log2_draws"]
    assert 0 < draws + 512 * math.log2(7 / 8) < 1


@pytest.mark.parametrize(("length", "radius", "weight"), [(390, 84, 30), (23, 3, 2), (207, 42, 17)])
def test_the_bias_of_a_code_in_exact_arithmetic(length, radius, weight):
    signed = sum(
        (-1) ** j * math.comb(weight, j) * math.comb(length - weight, radius - j)
        for j in range(min(weight, radius) + 1)
    )
    assert bkw.code_bias(length, radius, weight) == pytest.approx(math.log2(signed / math.comb(length, radius)))


def test_covering_radii():
    """Of the Hamming and Golay codes, and of the code that the commitment's paper assumes."""
    assert [bkw.covering_radius(*code) for code in [(7, 4), (23, 12), (390, 101), (9, 9)]] == [1, 3, 84, 0]


@pytest.mark.parametrize("limits", [Limits(), Limits(samples=2**20), Limits(memory=2**30, access="cube-root")])
@pytest.mark.parametrize(("method", "attack"), [(bkw.LF1, bkw.lf1), (bkw.LF2, bkw.lf2), (bkw.BKW, bkw.bkw)])
def test_the_search_finds_the_best_blocks(method, attack, limits):
    everything = limits.best(attack(160, 0.125, t, b) for t, b in product(range(8), range(1, 160)))
    assert limits.rank(bkw.SEARCHES[method](160, 0.125, limits)) == pytest.approx(limits.rank(everything))


def test_the_search_finds_a_good_covering_code():
    points = product(range(2, 5), range(14, 28), range(-4, 8), range(0, 12, 2), range(2, 12))
    everything = Limits().best(bkw.covering(128, 0.125, *point) for point in points)
    assert costs("lpn k=128 tau=1/8")["covering_codes"].log2_time < everything.time + 0.3


@pytest.mark.parametrize(("n", "k", "w"), [(200, 100, 20), (600, 60, 120), (1284, 1028, 24), (400, 200, 44)])
def test_our_search_matches_the_librarys_own(n, k, w):
    from cryptographic_estimators.SDEstimator import SDAlgorithms, SDProblem

    kinds = SDAlgorithms.Prange, SDAlgorithms.Stern, SDAlgorithms.BJMMd2, SDAlgorithms.MayOzerovD2
    theirs = [kind(SDProblem(n, k, w)).time_complexity() for kind in kinds]
    ours = [cost.log2_time for cost in costs(f"decoding n={n} k={k} w={w}").values()]
    assert ours == pytest.approx(theirs, abs=0.1)


@pytest.mark.parametrize("line", ["decoding n=69 k=42 w=27", "decoding n=20 k=10 w=10", "lpn k=1 tau=0.1"])
def test_small_instances_have_finite_costs(line):
    found = estimate(line)
    assert found.complete and 0 <= found.security < 30
    assert all(math.isfinite(cost.log2_time) for cost in found.attacks if cost.status == "ok")


def test_charging_for_memory_never_lowers_a_cost_whatever_the_order():
    def times(access):
        return [cost.log2_time for cost in estimate(f"decoding n=13588 k=13173 w=43 access={access}").attacks]

    free, charged, free_again, charged_again = map(times, ["free", "logarithmic"] * 2)
    fresh = json.loads(
        noisebench("estimate", "decoding", "n=13588", "k=13173", "w=43", "access=logarithmic", "--json").stdout
    )
    assert free == free_again and charged == charged_again == [one["log2_time"] for one in fresh["attacks"]]
    assert all(a < b < c for a, b, c in zip(free, charged, times("square-root"), strict=True))
    assert min(free) == pytest.approx(178.98, abs=0.01)  # as a user of the library reported it


def test_limits_are_kept_and_only_raise_the_security():
    lines = ["", "memory=2^60", "memory=2^60 samples=2^20", "memory=2^30 samples=2^20", "memory=2^30 samples=2^11"]
    found = [estimate(f"lpn k=512 tau=1/8 {line}") for line in lines]
    assert [one.security for one in found] == sorted({one.security for one in found})
    for one in found:
        for cost in one.attacks:
            within = 2**cost.log2_memory <= one.parameters.get("memory", math.inf) * 1.000001
            within &= 2**cost.log2_samples <= one.parameters.get("samples", math.inf) * 1.000001
            assert cost.counts == within


def test_no_noise_is_trivial():
    found = estimate("lpn k=1024 tau=0 samples=1024")
    assert found.security <= 30 and "Trivially broken" in " ".join(found.remarks)


@pytest.mark.parametrize(
    ("line", "remark"), [("tau=0.5", "no information"), ("tau=1/8 samples=500", "do not determine")]
)
def test_samples_that_say_too_little_give_no_figure(line, remark):
    found = estimate(f"lpn k=256 {line}")
    assert found.security is None and found.complete and remark in " ".join(found.remarks)


def test_a_code_too_long_for_the_library_leaves_the_minimum_incomplete():
    found = estimate("lpn k=512 tau=0.499")
    assert not found.complete and found.security < 512
    assert {cost.name for cost in found.attacks if cost.status == "failed"} == set(decoding.SOURCES)


def test_a_code_that_is_cut_short_for_speed_says_so(monkeypatch):
    monkeypatch.setattr(decoding, "QUICK_BINOMIAL", 2**9)
    cut = {cost.name for cost in estimate("lpn k=256 tau=1/8").attacks if cost.status == "search-limit"}
    assert cut == set(decoding.SOURCES)


def test_the_least_samples_next_to_a_rate_of_one_half():
    assert math.log2(decoding.least_samples(64, 0.5 - 2**-41)) == pytest.approx(6 + 80 + math.log2(2 * math.log(2)))
    assert decoding.least_samples(64, 0.499) == pytest.approx(decoding.least_samples(64, 0.499 - 1e-12), rel=1e-5)


def test_a_search_that_runs_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr(plans, "SEARCH_SECONDS", 0)
    found = estimate("decoding n=200 k=100 w=20")
    assert not found.complete and found.attacks[-1].status == "search-limit" and found.security > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lpn k=512 tau=0.6", "flip every answer"),
        ("lpn tau=0.1", "k: Field required"),
        ("decoding n=9 k=5 w=5", "n - k"),
    ],
)
def test_bad_input_is_refused(line, message):
    done = noisebench("estimate", *line.split())
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize(
    ("n", "k"), [(5, 7), (63, 31), (128, 64), (200, 137), (19456, 2492), (2**40, 64), (2**30, 900)]
)
def test_the_quick_binomial_has_ten_digits(n, k):
    exact = math.comb(n, k)
    assert abs(decoding.binomial(n, k) - exact) * 10**10 <= exact

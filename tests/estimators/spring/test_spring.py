import json
import math
from random import Random
from statistics import fmean

import numpy as np
import pytest
from harness import noisebench

from noisebench import catalog
from noisebench.estimators.attack import Setting
from noisebench.estimators.spring import collision, formulas, known_products
from noisebench.impls.spring import ring
from noisebench.sage import Sage
from noisebench.security import estimate


@pytest.mark.parametrize(("equations", "variables"), [(11, 10), (20, 10), (45, 30)])
def test_degree_of_regularity_agrees_with_the_product_of_the_series(equations, variables):
    def coefficient(degree):  # of (1 - z^2)^m / (1 - z)^n
        terms = range(degree // 2 + 1)
        return sum((-1) ** j * math.comb(equations, j) * formulas.monomials(variables, degree - 2 * j) for j in terms)

    assert formulas.degree_of_regularity(equations, variables) == next(d for d in range(99) if coefficient(d) <= 0)


def test_gaussian_heuristic_agrees_with_stirling():
    radius = 16**2 * 128 / 12 * math.sqrt(3)  # Section 3.2 at k = 2, in 384 dimensions
    volume = 384 * math.log2(radius * math.sqrt(2 * math.pi * math.e / 384)) - math.log2(384 * math.pi) / 2
    scale = 16 * math.sqrt(128 / 12)
    expected = volume - 128 * math.log2(257) - 256 * math.log2(scale)
    assert formulas.lattice_false_positives(16, 2, scale) == pytest.approx(expected, abs=0.01)


def test_sage_finds_the_same_degree_of_regularity():
    arguments = {"equations": [[2, 2032]], "unknowns": 1664}
    found = Sage.prepare().call("noisebench.estimators.exact.hilbert:regularity", arguments)
    assert found["quadratic"] == found["true_degrees"] == formulas.degree_of_regularity(2032, 1664) == 352


@pytest.mark.parametrize(
    ("scheme", "parameters", "cheapest", "security"),
    [
        ("spring-rs", {"set": "generator"}, "key_search", 128),
        ("spring-rs", {"set": "printed"}, "output_bias", math.log2(20 * math.log(2) * 2**12)),
        ("spring-rs", {"set": "printed", "k": 4}, "output_bias", math.log2(20 * math.log(2) * 2**12)),
        ("spring-bch", {}, "output_bias", 177.12),  # the paper's Section 1.1 has this attack as the best, at 2^-177
        ("spring-rs", {}, "state_collision", 63 + 1024 - 62 * math.log2(3) + 1),
        ("spring-crt", {}, "correlation", 40 + 32 * math.log2(7)),
    ],
)
def test_security_today(scheme, parameters, cheapest, security):
    found = estimate(scheme, parameters)
    assert (found.cheapest, found.complete) == (cheapest, True)
    assert found.security == pytest.approx(security, abs=0.01)
    assert all(cost.conditional for cost in found.attacks if cost.problem.startswith("s known"))


@pytest.mark.parametrize("name", ["spring-bias", "spring-collision", "spring-known-s"])
def test_succeeds_and_fails_on_its_control(name):
    attack = catalog.attack(name).attack
    p, _ = next(iter(attack.sweep("quick")))
    assert attack.mount(p, Setting(seed=1)).success
    control = attack.mount(p, Setting(seed=1, control=True))
    assert (control.success, control.status) == (False, "finished")


def test_the_known_factors_are_units():
    """X^32 + 1 has the 32 odd powers of 81 as its roots, so about one polynomial in eight is a zero divisor."""
    rng, roots = Random(0), [pow(81, power, 257) for power in range(1, 64, 2)]

    def vanishes(s):
        return any(sum(c * pow(root, i, 257) for i, c in enumerate(s)) % 257 == 0 for root in roots)

    drawn = [[rng.randrange(257) for _ in range(32)] for _ in range(60)] + [[0] * 32, [5] + [0] * 31]
    assert [known_products.is_unit(s) for s in drawn] == [not vanishes(s) for s in drawn]
    assert sum(map(vanishes, drawn)) > 3
    assert not any(vanishes(known_products.random_unit(32, rng)) for _ in range(60))


@pytest.mark.parametrize(("name", "seeds"), [("spring-bias", 12), ("spring-collision", 100)])
def test_the_mean_cost_is_as_predicted(name, seeds):
    attack = catalog.attack(name).attack
    attempts = [attack.mount(attack.parameters(), Setting(seed)) for seed in range(seeds)]
    mean = math.log2(fmean(2**attempt.log2_trials for attempt in attempts))
    assert mean == pytest.approx(attempts[0].predicted_log2_trials, abs=0.5)


@pytest.mark.parametrize(
    ("rounding", "size", "answer"),
    [("printed", 2**19, "biased"), ("top-bits", 2**19, "uniform"), ("printed", 9, "too little data")],
)
def test_bias_in_a_file_from_the_c_code(tmp_path, rounding, size, answer):
    stream = noisebench("stream", "spring-rs", f"rounding={rounding}", "--bytes", size, text=False).stdout
    (tmp_path / "stream").write_bytes(stream)
    done = noisebench("attack", "spring-bias", "--keystream", tmp_path / "stream", "--json")
    assert json.loads(done.stdout)["details"]["answer"] == answer


def test_the_toy_rings_multiply_as_springs_does():
    rng = Random(1)
    a, b = ([rng.randrange(257) for _ in range(128)] for _ in range(2))
    assert known_products.multiply(a, b) == ring.multiply(np.array(a), np.array(b), 257).tolist()
    # With a = -1 and s_0 = X, whose values are the roots themselves: -1 and -X each lose a coefficient, leaving 0 0 0.
    assert collision.outputs(np.array([[8] * 4, [2, 6, 10, 14]])).tolist() == [4**3, 4**3]

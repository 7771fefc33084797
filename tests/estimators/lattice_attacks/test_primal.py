import json
from itertools import pairwise
from random import Random

import pytest
from harness import noisebench

from noisebench import catalog
from noisebench.errors import InputError
from noisebench.estimators.attack import Setting
from noisebench.estimators.lattice_attacks import simulator
from noisebench.estimators.lattice_attacks.embedding import Embedding, Samples, Spread
from noisebench.estimators.lattice_attacks.primal import mount_primal


def mount(name, written, **setting):
    attack = catalog.attack(name).attack
    return attack.mount(attack.parameters.read(written), Setting(**setting))


def uniform_secret_instance(n, m, q, seed=1):
    rng, errors = Random(seed), range(4)
    s = [rng.randrange(q) for _ in range(n)]
    matrix = [[rng.randrange(q) for _ in s] for _ in range(m)]
    b = [(sum(x * y for x, y in zip(row, s, strict=True)) + rng.choice(errors)) % q for row in matrix]
    return Samples(matrix, b, q, Spread.of(errors), None), s


def test_the_command_breaks_lwe_beyond_the_reach_of_lll():
    done = noisebench("attack", "lwe-primal", "n=42", "--json")
    answer = json.loads(done.stdout)
    assert done.returncode == 0 and answer["success"]
    assert 2 < answer["details"]["least_block_size"] < answer["details"]["predicted_block_size"] + 12


@pytest.mark.parametrize("secret", ["zero-free", "consecutive"])
def test_lwr_is_broken_under_both_secret_ranges(secret):
    assert mount("lwr-primal", {"n": 30, "secret": secret}).success


@pytest.mark.parametrize("name", ["lwe-primal", "lwr-primal"])
def test_the_control_gives_no_answer(name):
    attempt = mount(name, {"n": 30, "max_block_size": 15}, control=True)
    assert (attempt.success, attempt.status, attempt.details["block_size_reached"]) == (False, "finished", 15)


@pytest.mark.parametrize("q", [257, 256])
def test_a_uniform_secret_is_recovered(q):
    samples, s = uniform_secret_instance(16, 48, q)
    assert mount_primal(samples, s.__eq__, 10, Setting()).success


def test_a_wrong_answer_is_no_success():
    samples, _ = uniform_secret_instance(16, 48, 257)
    attempt = mount_primal(samples, lambda secret: False, 10, Setting())
    assert not attempt.success and "least_block_size" in attempt.details


def test_a_uniform_secret_needs_spare_samples():
    with pytest.raises(InputError, match="needs over 16 samples"):
        Embedding(uniform_secret_instance(16, 16, 257)[0])


@pytest.mark.exhaustive
def test_precision_is_raised_in_dimension_220():
    attempt = mount("lwe-primal", {"n": 110, "m": 109, "q": 3329, "max_block_size": 5}, seconds=60)
    assert attempt.details["dimension"] == 220 and not attempt.success
    assert attempt.status == "timeout" or (attempt.status == "finished" and attempt.details["precision"] != "double")


@pytest.mark.exhaustive
def test_a_numerical_failure_is_recorded():
    samples, s = uniform_secret_instance(110, 219, 3329)
    attempt = mount_primal(samples, s.__eq__, 5, Setting(), precisions=["double"])
    assert (attempt.success, attempt.status) == (False, "numerical-failure")


def test_a_timeout_is_recorded():
    attempt = mount("lwe-primal", {"n": 100}, seconds=0.2)
    assert (attempt.success, attempt.status) == (False, "timeout")


def test_the_simulated_profile_keeps_the_volume_and_its_bounds():
    diagonal = [3.0] * 100 + [0.0] * 101
    lengths = simulator.profile(diagonal, 2)
    assert sum(lengths) == pytest.approx(300, abs=1e-3)
    assert (lengths[0], lengths[-1]) == (3, 0) and lengths == sorted(lengths, reverse=True)


def test_root_hermite_factors_fall_without_a_jump():
    factors = [simulator.root_hermite(size) for size in range(2, 100)]
    assert all(0 < earlier - later < 0.0012 for earlier, later in pairwise(factors))


@pytest.mark.parametrize(
    ("name", "word"), [("lwe-primal", "n=5000"), ("lwr-primal", "logq=4"), ("lwr-parity", "n=800")]
)
def test_impossible_toys_are_refused(name, word):
    done = noisebench("attack", name, word)
    assert done.returncode == 2 and "impossible parameters" in done.stderr

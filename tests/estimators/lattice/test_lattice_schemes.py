"""Kyber, ML-KEM and the GGM PRF: what they rest on, and what comes of it."""

import json
import random

import numpy as np
import pytest

from noisebench import catalog, security
from noisebench.claims import read_claims
from noisebench.estimators.lattice.kyber_script import ZShape
from noisebench.evidence import Computed, Evidence
from noisebench.impls.ggm import model
from noisebench.impls.kyber.security import compression_variance
from noisebench.options import CostModel
from noisebench.paper.mlwr_prf import estimator_rules


def usvp(scheme, changes, cost_model):
    found = security.estimate(scheme, changes, cost_model)
    return {cost.problem: cost for cost in found.attacks if cost.name == "primal_usvp"}


@pytest.mark.parametrize("scheme", ["kyber", "ml-kem"])
@pytest.mark.parametrize(("k", "beta"), [(2, 406), (3, 624)])  # lattice-estimator's block sizes
def test_kybers_key_is_its_weaker_problem(scheme, k, beta):
    costs = usvp(scheme, {"k": k}, CostModel.CORE_SVP)
    assert costs["key"].details["beta"] == beta < costs["ciphertext"].details["beta"]


def test_a_ciphertext_with_little_noise_or_a_huge_lattice_moves_the_weak_point():
    costs = usvp("ml-kem", {"k": 2, "eta2": 1, "du": 11}, CostModel.MATZOV)
    assert costs["ciphertext"].log2_time < costs["key"].log2_time
    assert security.estimate("ml-kem", {"k": 8}).cheapest == "seed_search"


def test_compression_variance_nears_that_of_a_continuous_error():
    assert compression_variance(4) == pytest.approx((3329 / 16) ** 2 / 12, rel=1e-3)


def test_the_parity_leak_is_real_in_the_prf():
    """From the output and A alone: 460 exact equations modulo 2^15 in the secret's bits."""
    p = catalog.manifest("ggm-lwr").parameters({"set": "m460n800"})
    prf, chance = model.GgmModel(p), random.Random(1)
    prf.setup(chance.randbytes(32))
    prf.load_key(chance.randbytes(128))
    leaf = prf.walk(bytes(16))
    bits = np.unpackbits(np.frombuffer(prf.output(leaf), np.uint8), bitorder="little").astype(np.int64)
    rows = p.m - 1  # the last one is cut short, to fill whole bytes
    rounded, a = model.from_bits(bits[: 15 * rows], 15), prf.a[:rows, :, 0]
    whole = 2 * rounded + a.sum(axis=1) % 2
    assert ((whole + a.sum(axis=1)) // 2 % 2**15 == a @ ((model.words(leaf) + 1) // 2) % 2**15).all()

    (assumption,) = catalog.manifest("ggm-lwr").assumptions(p)
    instance = assumption.problem.instance()
    assert (instance.n, instance.m, instance.q, instance.secret.values, instance.error.values) == (
        800,
        460,
        2**15,
        2,
        1,
    )


def test_the_secret_range_matters():
    def block(secret):
        costs = usvp("ggm-lwr", {"set": "m460n800", "secret": secret}, CostModel.CORE_SVP_QUANTUM)
        return costs["one output"].details["beta"]

    assert (block("zero-free"), block("consecutive")) == (128, 410)  # lattice-estimator's, on the instances that remain


def test_the_z_shape_against_a_listing():
    d, q_vectors, log2_q = np.array([700.0, 1500.0, 4000.0]), np.array([100.0, 1300.0, 2000.0]), 16
    shape = ZShape(d, q_vectors, 400, log2_q)
    lengths = np.array([shape.log2_length(np.minimum(index, d - 1)) for index in range(4000)])
    for column, size in enumerate(d.astype(int)):
        listed = lengths[:size, column]
        assert 0 <= q_vectors[column] * log2_q - listed.sum() < 2 * log2_q
        assert -np.diff(listed[(listed > 0.1) & (listed < 15.9)]) == pytest.approx(shape.step)


def test_the_papers_levels_and_todays():
    claims = read_claims(catalog.paper("mlwr_prf").claims_file)
    levels = list(estimator_rules.levels(claims))
    assert len(levels) == 15 and {level.cost_model for level in levels} == {CostModel.CORE_SVP_QUANTUM}
    assert [estimator_rules.script_variance(log_b) for log_b in (1, 2, 3, 4)] == [1, 2, 7, 25]

    values = json.loads(json.dumps(estimator_rules.security_today("quick")))
    computed = {"security_today": Computed(name="security_today", source_digest="", values=values)}
    table, note = estimator_rules.security_exhibits(Evidence({}, computed, claims))
    assert len(table.rows) == 15
    assert all(float(row[3]) < float(row[1]) for row in table.rows)  # B consecutive values never reach the claim
    assert "m1840n800" in note.text and "d256m16n3" not in note.text
    assert "d128m4n6 at 127.0 [13" in note.text  # it falls below 128 to the dual hybrid alone

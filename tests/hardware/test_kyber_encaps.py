"""The encapsulation core against the model, NIST's ACVP cases and the Kyber team's round-3 file."""

import hashlib
from random import Random

import numpy as np
import pytest
from harness import vectors
from kyber.test_vectors import acvp_cases, nist_random, unhex

from noisebench.fpga.core import Mismatch, core
from noisebench.fpga.simulate import Simulator, lint
from noisebench.fpga.streams import Transfer, check_streams
from noisebench.fpga.workshop import workshop
from noisebench.hardware.kyber_encaps.core import SET, Refusal, frames, transfer
from noisebench.impls.kyber import ring
from noisebench.impls.kyber.model import KyberModel
from noisebench.impls.kyber.parameters import KyberParameters, N, Q
from noisebench.options import Containers
from noisebench.sandbox import Sandbox

ENTRY = core("kyber-encaps")
TARGET_CYCLES = 4000


@pytest.fixture(scope="module")
def sandbox():
    return Sandbox.prepare(Containers.OFF, "hardware")


@pytest.fixture(scope="module", params=["kyber", "ml-kem"])
def simulator(request, sandbox):
    with workshop(sandbox) as shop:
        yield Simulator(shop, ENTRY.variant(request.param))


def round3_jobs():
    for entry in vectors("mlkem/Kyber768-round3-first10.rsp").read_text().strip().split("\n\n"):
        seed, ek, c, key = unhex(dict(line.split(" = ") for line in entry.splitlines()), "seed", "pk", "ct", "ss")
        random = nist_random(seed)
        _d, _z, m = next(random), next(random), next(random)
        yield Transfer(ek + m, c + key)


def acvp_jobs():
    for case in acvp_cases("encapDecap", "768"):
        if "m" in case:
            ek, m, c, key = unhex(case, "ek", "m", "c", "k")
            yield Transfer(ek + m, c + key)


def test_is_lint_clean_and_matches_the_model(simulator):
    lint(simulator.shop, simulator.variant)
    assert ENTRY.core.check(simulator.variant, simulator)["encaps"] <= TARGET_CYCLES


def test_outside_vectors(simulator):
    jobs, count = (list(round3_jobs()), 10) if simulator.variant.name == "kyber" else (list(acvp_jobs()), 25)
    assert len(check_streams(simulator, jobs, stressed=1)) == count


def test_one_scheme_does_not_pass_for_the_other(simulator):
    job = transfer(KyberModel(SET, round3=simulator.variant.name != "kyber"), bytes(SET.ek_bytes + 32))
    with pytest.raises(Mismatch, match="job 0, alone: byte 0"):
        check_streams(simulator, [job], stressed=1)


def test_the_jobs_reach_the_rare_paths():
    model = KyberModel(SET, round3=False)
    jobs = [transfer(model, frame) for frame in frames(model, Random(0))]
    assert {refusal.word for refusal in Refusal} < {job.expected for job in jobs[:4]}

    def accepted(job, indices, candidates):
        stream = np.frombuffer(hashlib.shake_128(job.given[-64:-32] + bytes(indices)).digest(504), np.uint8)
        values = np.unpackbits(stream, bitorder="little").reshape(-1, 12) @ (1 << np.arange(12))
        return np.count_nonzero(values[:candidates] < Q)

    assert accepted(jobs[3], [0, 0], 336) < N
    assert accepted(jobs[4], [2, 2], 336) < N
    assert accepted(jobs[5], [0, 1], 335) < N == accepted(jobs[5], [0, 1], 336)


def test_only_the_768_set_has_a_core():
    assert [variant.name for variant in ENTRY.core.variants_for("ml-kem", SET)] == ["ml-kem"]
    assert not ENTRY.core.variants_for("kyber", KyberParameters.read({"k": 2}))
    assert not ENTRY.core.variants_for("kyber", KyberParameters.read({"k": 3, "du": 11}))


EVERY_COMPRESSION = f"""
#include <cstdio>
#include "Vtop.h"
int main() {{
  Vtop top;
  for (int i = 0; i < 64 * {Q}; i++) {{
    top.x_i = i / 64, top.is_v_i = i >> 5 & 1, top.message_i = i >> 4 & 1, top.noise_i = i & 15;
    for (int half = 0; half < 4; half++) top.clk_i = half & 1, top.eval();
    std::printf("%d\\n", top.compressed_o);
  }}
}}
"""


def test_compression_is_exact_for_every_input(sandbox, tmp_path):
    """It works in fixed point, so a lack of precision would show on a few inputs only."""
    (bench := tmp_path / "compressions.cpp").write_text(EVERY_COMPRESSION)
    leaf = ENTRY.variant("kyber").model_copy(update={"top": "kyber_encaps_compress", "parameters": {}})
    with workshop(sandbox) as shop:
        simulator = Simulator(shop, leaf)
        found = np.array(simulator.run(simulator.program([bench])).split(), int).reshape(Q, 2, 2, 16)
    noise = np.array([(bits & 3).bit_count() - (bits >> 2).bit_count() for bits in range(16)])
    noisy, message = np.arange(Q)[:, None, None] + noise, ring.decompress(np.arange(2), 1)[:, None]
    assert (found[:, 0] == ring.compress(noisy, SET.du)).all()
    assert (found[:, 1] >> SET.du - SET.dv == ring.compress(noisy + message, SET.dv)).all()

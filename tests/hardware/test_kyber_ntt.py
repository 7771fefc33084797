"""The NTT unit, alone and behind the C code. `reproduce` checks its other sizes."""

import json

import pytest
from harness import vectors

from noisebench.fpga.core import Mismatch, core
from noisebench.fpga.simulate import Simulator, lint
from noisebench.fpga.streams import Stamps, Transfer, check_streams
from noisebench.fpga.workshop import ToolFailure, workshop
from noisebench.hardware.kyber_ntt.core import phases, transfer, unit
from noisebench.hardware.kyber_system.core import run_system
from noisebench.impls.kyber import ring
from noisebench.impls.kyber.model import hash_g
from noisebench.impls.kyber.parameters import POLY_BYTES, Q
from noisebench.sandbox import Sandbox


@pytest.fixture
def shop():
    with workshop(Sandbox.prepare(environment="hardware")) as made:
        yield made


def acvp_768(file):
    groups = json.loads(vectors(f"mlkem/ML-KEM-{file}-FIPS203.internalProjection.json").read_text())["testGroups"]
    return [case for group in groups if group["parameterSet"] == "ML-KEM-768" for case in group["tests"]]


def test_the_unit_matches_the_model_and_the_secret_in_one_of_nists_keys(shop):
    simulator = Simulator(shop, unit())
    cycles = core("kyber-ntt").core.check(unit(), simulator)
    assert cycles["ntt+intt"] == cycles["ntt"] + cycles["intt"] <= 480
    assert (cycles["load"], cycles["unload"]) == (129, 128)

    case, jobs = acvp_768("keyGen")[0], []
    secret = ring.sample_noise(hash_g(bytes.fromhex(case["d"]) + b"\x03")[1], range(3), 2) % Q
    transformed = ring.decode(bytes.fromhex(case["dk"])[: 3 * POLY_BYTES], 12)
    for f, g in zip(secret, transformed, strict=True):
        jobs += [transfer("ntt", f, g), transfer("intt", g, f)]
    assert len(check_streams(simulator, jobs, stressed=1)) == 6


def test_a_size_that_it_cannot_have_is_refused(shop):
    lint(shop, unit(16))
    with pytest.raises(ToolFailure, match="BUTTERFLIES must be"):
        lint(shop, unit(32))


def test_cycles_that_depend_on_the_operand_fail():
    assert phases([Stamps([1, 2], [6, 7, 8]), Stamps([11, 12], [16, 17, 18])]) == (2, 3, 3)
    with pytest.raises(Mismatch, match="depend on the operand"):
        phases([Stamps([1, 2], [6, 7, 8]), Stamps([11, 12], [17, 18, 19])])


def test_the_offloaded_system_gives_nists_ciphertexts_and_counts_seven_transforms(shop):
    cases = [case for case in acvp_768("encapDecap") if "m" in case]
    jobs = [Transfer(bytes.fromhex(case["ek"] + case["m"]), bytes.fromhex(case["k"] + case["c"])) for case in cases]
    assert len(jobs) == 25
    cycles = run_system(Simulator(shop, core("kyber-system").variant("ntt-offloaded")), jobs, round3=False)
    assert (cycles["load"], cycles["unload"]) == (7 * 129, 7 * 128)
    assert cycles["encaps"] > cycles["load"] + cycles["unload"] + 7 * 224


def test_the_offloaded_system_fails_with_a_wrong_unit(shop, tmp_path):
    """So it is the unit that transforms, and not the C code."""
    variant = core("kyber-system").variant("ntt-offloaded")
    (twiddles,) = (source for source in variant.sources if source.stem == "kyber_ntt_twiddles")
    (wrong := tmp_path / twiddles.name).write_text(twiddles.read_text().replace("RADIX / 2", "RADIX"))
    variant = variant.model_copy(update={"sources": [wrong if one == twiddles else one for one in variant.sources]})
    with pytest.raises(Mismatch, match="encapsulation 0: byte"):
        core("kyber-system").core.check(variant, Simulator(shop, variant))

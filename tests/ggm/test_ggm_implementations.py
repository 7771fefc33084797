"""Every build against the model, and against the vectors of the authors' code."""

import hashlib
import json
import math
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from harness import GCC, assert_matches_model, builds, execute, vectors

from noisebench import catalog, machine
from noisebench.errors import InputError
from noisebench.impls.ggm import model
from noisebench.scheme import Call

MLWR, LWR = catalog.manifest("ggm-mlwr"), catalog.manifest("ggm-lwr")
EVERY_BUILD = [
    pytest.param(scheme, *build.values, id=f"{scheme}-{build.id}", marks=build.marks)
    for scheme in ("ggm-mlwr", "ggm-lwr")
    for build in builds(scheme)
]
EDGES = {
    "ggm-mlwr": [
        {"d": 64, "omega": 4},
        {"d": 2, "m": 2, "n": 1, "logB": 8},
        {"d": 32, "m": 70, "n": 1, "logB": 1},
    ],
    "ggm-lwr": [
        {"m": 2, "n": 1, "logB": 8},
        {"m": 300, "n": 1, "logB": 1},
        {"m": 64, "n": 32, "logB": 8},
        # With two children, the parents too are a batch for the tables, and want only some of the rows.
        {"m": 25, "n": 64, "logB": 2, "omega": 2, "secret": "consecutive"},
    ],
}


def random_sets(manifest):
    """One valid set for each logB, with every degree from 2 to 256 among them."""
    rng = Random(2019)
    degrees = rng.sample([2**k for k in range(1, 9)], 8)
    for log_b, d in enumerate(degrees, 1):
        while True:
            size = {"d": d, "m": rng.randint(2, 12), "n": rng.randint(1, 4)}
            if manifest is LWR:
                size = {"m": rng.randint(2, 200), "n": rng.randint(1, 150)}
            written = size | {"logB": log_b, "secret": rng.choice(["zero-free", "consecutive"])}
            try:
                manifest.parameters(written)
            except InputError:
                continue
            yield written
            break


@pytest.fixture(scope="module")
def outside():
    return json.loads(vectors("mlwr_vectors.json").read_text())


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(("scheme", "impl", "isa", "compiler"), EVERY_BUILD)
def test_matches_model(scheme, impl, isa, compiler):
    sets = [{}, *EDGES[scheme], *random_sets(catalog.manifest(scheme))]
    assert_matches_model(scheme, impl, isa, compiler, sets)


@pytest.mark.parametrize("manifest", [MLWR, LWR], ids=lambda manifest: manifest.name)
@pytest.mark.parametrize("secret", ["zero-free", "consecutive"])
def test_published_sets_match_model(manifest, secret):
    sets = [{"set": name, "secret": secret} for name in manifest.named_sets]
    for impl, implementation in manifest.implementations.items():
        for isa in [isa for isa in implementation.isas if not machine.why_not(isa)][:1]:
            assert_matches_model(manifest.name, impl, isa, GCC, sets)


@pytest.mark.parametrize(("impl", "isa", "compiler"), builds("ggm-mlwr"))
def test_repaired_program(outside, impl, isa, compiler):
    assert outside["repaired"]
    for vector in outside["repaired"][-1 if compiler.sanitize else 0 :]:
        rho, key, x = (bytes.fromhex(vector[name]) for name in ("rho", "key", "x"))
        script = [Call("setup", rho), Call("load_key", key), Call("evaluate", x, output=6144), Call("seek", x)]
        answers = execute("ggm-mlwr", impl, isa, compiler, {}, [*script, Call.stream(100 * 6144)])
        assert sha256(answers[2]) == vector["output"]["sha256"]
        assert sha256(answers[4]) == vector["counter_100"]["sha256"]


@pytest.mark.parametrize(("impl", "isa", "compiler"), builds("ggm-mlwr"))
def test_authors_ring_products(outside, impl, isa, compiler):
    """Both factors have 16 bits here, far more than a secret has."""
    for vector in outside["unmodified"]["ring_product"]:
        a, b, product = (model.as_bytes(np.array(vector[name])) for name in ("a", "b", "product"))
        script = [Call("load_matrix", a + a), Call("row", b, 1, output=512)]
        assert execute("ggm-mlwr", impl, isa, compiler, {"m": 2, "n": 1}, script)[1] == product


def test_model_steps_match_the_authors(outside):
    p = MLWR.parameters()
    for vector in outside["unmodified"]["next_secret"]:
        assert model.authors_next_secret(p, np.array(vector["t"])).tolist() == vector["s"]
    for vector in outside["unmodified"]["matrix_low_halves"]:
        a = model.expand_matrix(p, bytes.fromhex(vector["rho"]))
        assert sha256(model.as_bytes(a[:, :, :128])) == vector["sha256"]
    for vector in outside["repaired"]:
        assert sha256(model.as_bytes(model.expand_matrix(p, bytes.fromhex(vector["rho"])))) == vector["matrix_sha256"]
        s = model.root_secret(p, bytes.fromhex(vector["key"]))
        assert sha256(s.astype(np.int8).tobytes()) == vector["root_secret_sha256"]


def test_model_gives_a_digest_of_the_repaired_program():
    """The one outside vector that is kept here, so that a run without the others still checks the conventions."""
    script = [Call("setup", bytes(range(32))), Call("load_key", bytes(range(128)))]
    script.append(Call("evaluate", bytes.fromhex("1032547698badcfe" * 2), output=6144))
    answer = MLWR.scheme.execute_model(MLWR.parameters(), script)[-1]
    assert sha256(answer) == "9a5d6736e9013d5cc6720ec3800c4e35518d53af58b6152330839152f6b420b3"


def test_model_of_plain_lwr_follows_the_manual():
    """No outside vectors exist. This is docs/ggm.md again, in whole numbers, with omega = 8 and a short last digit."""
    m, n, log_b, log_p, rho, key, x = (
        37,
        17,
        3,
        13,
        bytes(range(32)),
        bytes(range(128)),
        0xFEDC_BA98_7654_3210 * 2**64 + 99,
    )

    def fields(number, width, length):
        return [number >> width * k & 2**width - 1 for k in range(length)]

    def shake(seed):
        return int.from_bytes(hashlib.shake_128(seed).digest(2 * n), "little")

    def generator(bits):
        s = [[-4, -3, -2, -1, 1, 2, 3, 4][u] for u in fields(bits, log_b, n)]
        rows = (fields(shake(rho + bytes([i, 0, 0, 0])), 16, n) for i in range(m))
        return sum(sum(map(int.__mul__, row, s)) % 2**16 >> log_b << log_p * i for i, row in enumerate(rows))

    node = shake(key)
    for c in fields(x, 3, 43):
        node = generator(node) >> c * (m * log_p // 8)
    script = [Call("setup", rho), Call("load_key", key), Call("evaluate", x.to_bytes(16, "little"), output=60)]
    answer = LWR.scheme.execute_model(LWR.parameters({"m": m, "n": n, "logB": log_b}), script)[-1]
    assert list(answer) == fields(generator(node), 8, 60)


def test_counter_mode_visits_each_leaf_once_and_refuses_to_wrap():
    """With omega = 8 the last digit has two bits, so these 20 leaves span five parents."""
    p, first = MLWR.parameters({"d": 32, "m": 8}), 2**128 - 20
    keyed = [Call("setup", bytes(32)), Call("load_key", bytes(128))]
    singly = [Call("evaluate", model.input_of(p, first + k), output=p.block_bytes) for k in range(20)]
    script = [*keyed, *singly, Call("seek", model.input_of(p, first)), Call.stream(20 * p.block_bytes), Call.stream(1)]
    *blocks, _, together, beyond = execute("ggm-mlwr", "fast", "portable", GCC, p.values(), script)[2:]
    assert together == b"".join(blocks) and len(set(blocks)) == 20
    assert beyond is None


def fft_error_bound(p):
    """That of docs/ggm.md."""
    return (15 * math.log2(p.d / 2) + 3 * p.n) * p.n * p.d * 2**15 * 2 ** (p.log_b - 1) * 2.0**-53


def widest_set(d, log_b):
    """The accepted set with the most columns, where the bound is greatest."""
    n = 0
    with suppress(InputError):
        while n := n + 1:
            p = MLWR.parameters({"d": d, "logB": log_b, "n": n, "m": max(2, math.ceil(2 * n * log_b / (16 - log_b)))})
    return p


def test_error_bound_of_the_transform_holds_for_every_accepted_set():
    assert max(fft_error_bound(MLWR.parameters({"set": name})) for name in MLWR.named_sets) < 2**-18
    assert max(fft_error_bound(widest_set(2**k, log_b)) for k in range(5, 11) for log_b in range(1, 9)) < 2**-9


@pytest.mark.parametrize(("impl", "isa", "compiler"), builds("ggm-mlwr", "fast"))
@pytest.mark.parametrize("d", [32, 1024])
def test_transform_is_exact_on_extreme_values(impl, isa, compiler, d):
    p, rng = widest_set(d, 8), np.random.default_rng(d)
    a, s = rng.choice([-32768, 32767], (p.m, p.n, d)), rng.choice([-128, 128], (p.n, d))
    a[0] = np.where(s > 0, 32767, -32768)[:, ::-1]  # all the terms of the last coefficient are positive
    rows = [Call("row", model.as_bytes(s), i, output=2 * d) for i in range(8)]
    script = [Call("load_matrix", model.as_bytes(a)), *rows]
    assert execute("ggm-mlwr", impl, isa, compiler, p.values(), script) == MLWR.scheme.execute_model(p, script)

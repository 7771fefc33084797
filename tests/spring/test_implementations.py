"""Every build against the model, against the authors' vectors, and on inputs that drive each layer to its bound."""

import hashlib
import json
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from harness import assert_matches_model, builds, execute, vectors

from noisebench import catalog
from noisebench.impls.spring import ring
from noisebench.impls.spring.fields import blocks_call, evaluate_call
from noisebench.impls.spring.model import gray
from noisebench.scheme import Call

SCHEMES = ["spring-rs", "spring-bch", "spring-crt"]
BUILDS = [
    pytest.param(scheme, *build.values, id=f"{scheme}-{build.id}", marks=build.marks)
    for scheme in SCHEMES
    for build in builds(scheme)
    # Sanitized, the SSE2 builds of BCH and CRT would add nothing: their pclmul and ref builds hold all the same code.
    if scheme == "spring-rs" or not build.id.endswith("sse2-clang-sanitized")
]
every_build = pytest.mark.parametrize(("scheme", "impl", "isa", "compiler"), BUILDS)
every_rs_build = pytest.mark.parametrize(("impl", "isa", "compiler"), builds("spring-rs"))
MODEL = pytest.param("model", None, None, id="model")


def parameter_sets(scheme):
    rng = Random(scheme)
    if scheme != "spring-rs":
        return [{}, {"k": 64}, {"k": 1}, {"k": rng.randrange(2, 64)}, {"k": rng.randrange(65, 128)}]
    roundings = ["top-bits", "authors", "printed"]
    grid = [
        {"p": p, "d": d, "rounding": roundings[(i + j) % 3], "k": rng.randrange(8, 65)}
        for (i, p), (j, d) in product(enumerate([2, 4, 8, 16]), enumerate([1, 8, 16]))
    ]
    short = [{"schedule": name} for name in ("generator", "bootstrap", "circular")]
    small = [{"k": 1, "d": 1}, {"k": 3, "schedule": "circular", "p": 8, "d": 1}, {"k": 9, "schedule": "bootstrap"}]
    return [{}, *grid, *short, *small]


def answers(scheme, impl, isa, compiler, parameters, script):
    if impl == "model":
        manifest = catalog.manifest(scheme)
        return manifest.scheme.execute_model(manifest.parameters(parameters), script)
    return execute(scheme, impl, isa, compiler, parameters, script)


def setup(units, modulus=257):
    return Call("setup", ring.encode_key(np.array(units) % modulus))


def unpadded(answer):
    return answer[: (int.from_bytes(answer[-8:], "little") + 7) // 8]


def summary(stream):
    return len(stream), hashlib.sha256(stream).hexdigest()


@cache
def published():
    return json.loads(vectors("spring_vectors.json").read_text())


@every_build
def test_matches_model(scheme, impl, isa, compiler):
    assert_matches_model(scheme, impl, isa, compiler, parameter_sets(scheme))


@pytest.mark.parametrize(("impl", "isa", "compiler"), [MODEL, *builds("spring-rs")])
@pytest.mark.parametrize(
    ("field", "parameters"),
    [
        ("stream", {"rounding": "authors"}),
        ("derived_unbiased_stream_d16", {}),
        ("derived_unbiased_stream_d8", {"d": 8}),
    ],
)
def test_rs_vectors(field, parameters, impl, isa, compiler):
    p, listed = catalog.manifest("spring-rs").parameters(parameters), published()["spring_rs"]
    script = [call for v in listed for call in (setup([v["a"], *v["s"]]), blocks_call(p, 0, 0, v["blocks"]))]
    found = answers("spring-rs", impl, isa, compiler, parameters, script)[1::2]
    assert [summary(unpadded(one)) for one in found] == [(v[field]["length"], v[field]["sha256"]) for v in listed]


@pytest.mark.parametrize(
    ("scheme", "impl", "isa", "compiler"),
    [(scheme, *MODEL.values) for scheme in SCHEMES[1:]] + [one for one in BUILDS if one.values[0] != "spring-rs"],
)
def test_bch_and_crt_vectors(scheme, impl, isa, compiler):
    p, script, expected = catalog.manifest(scheme).parameters(), [], []
    for v in published()[scheme.replace("-", "_")]:
        key = published()["keys_mod_514"][v["key"]]
        script.append(setup([key["a"], *key["s"]], p.modulus))
        if v["mode"] == "prf":
            script.append(Call("evaluate", bytes.fromhex(v["x"]), output=p.prf_bytes))
            expected.append(summary(bytes.fromhex(v["output"])))
        else:
            script += [
                Call("seek", 0, int.from_bytes(bytes.fromhex(v["iv"]), "little")),
                Call.stream(v["blocks"] * p.block_bytes),
            ]
            expected.append((v["stream"]["length"], v["stream"]["sha256"]))
    assert [summary(one) for one in answers(scheme, impl, isa, compiler, {}, script) if one] == expected


def assert_exact(units, impl, isa, compiler):
    """P(0) is the unit itself. Its top bits, and those of 16 times it, would show any wrong coefficient.

    In `fast`, the PRF and counter mode each have their own transform.
    """
    p = catalog.manifest("spring-rs").parameters({"d": 1})
    sixteen = 16 * np.eye(128, dtype=int)[0]
    calls = [blocks_call(p, 0, 0, 2), evaluate_call(p, 0)]
    script = [call for unit in units for call in (setup([unit, sixteen]), *calls)]
    found = execute("spring-rs", impl, isa, compiler, {"d": 1}, script)
    for unit, answer, prf in zip(units, found[1::3], found[2::3], strict=True):
        digits = "".join(f"{c >> 4:x}" for c in [*unit, *(16 * np.array(unit) % 257)] if c != 256)
        assert answer[:-8].hex() == digits.ljust(256, "0")
        assert prf.hex() == "".join(f"{c >> 4:x}" for c in unit if c != 256)[:96].ljust(96, "0")


@every_rs_build
def test_block_on_which_the_authors_transform_overflows(impl, isa, compiler):
    assert_exact([published()["spring_rs_overflow_example"]["a"]], impl, isa, compiler)


@cache
def extreme_units():
    """For each layer of both transforms, units that put the least and greatest words on its weights of either sign."""
    rng = np.random.default_rng(1)
    z = np.array([pow(3, -e, 257) for e in range(256)])
    i = np.arange(128)

    def from_layer_4(halves):  # [j0, i0, i1]
        return sum(z[(2 * j0 + 1) * i % 256] * halves[j0, i % 8, i // 8 % 8] for j0 in (0, 1)) % 257

    def from_layer_3(twiddled):  # [j0, i0, j1]
        return from_layer_4(twiddled @ z[32 * np.outer(i[:8], i[:8]) % 256] % 257)

    def in_lanes(finish):  # there, layer 2 has already multiplied by z^((2 j0 + 1) i0)
        return lambda layer: finish(layer * z[-np.outer([1, 3], i[:8]) % 256][..., None] % 257)

    def with_random_rest(finish, place, words):
        while True:
            layer = rng.integers(257, size=(2, 8, 8))
            layer[place] = words
            if ring.evaluate(unit := finish(layer)).all():
                return unit

    units = []
    for k, (high, low) in product(range(8), [(256, 1), (1, 256), (128, 129), (129, 128)]):
        words = np.where(z[32 * k * i[:8] % 256] <= 128, high, low)
        units.append(ring.interpolate(np.repeat(words, 16)))
        units += [with_random_rest(f, np.s_[:, k, :], words) for f in (from_layer_3, in_lanes(from_layer_3))]
    for u, v, i0 in product([128, 129], [128, 129], range(8)):
        units += [with_random_rest(f, np.s_[:, i0, :], [[u], [v]]) for f in (from_layer_4, in_lanes(from_layer_4))]
    return units


@every_rs_build
def test_transform_is_exact_at_its_bounds(impl, isa, compiler):
    assert_exact(extreme_units(), impl, isa, compiler)


@pytest.mark.parametrize(("scheme", "impl", "isa", "compiler"), [one for one in BUILDS if one.values[0] != "spring-rs"])
def test_counter_mode_is_the_prf_across_2_32_and_never_wraps(scheme, impl, isa, compiler):
    p, rng = catalog.manifest(scheme).parameters(), Random(2)
    key, iv = setup([ring.random_unit(rng, p.modulus) for _ in range(129)], p.modulus), rng.getrandbits(64)
    for first, refused in [(2**32 - 20, False), (2**64 - 41, True)]:
        script = [key, Call("seek", first, iv), Call.stream(41 * p.block_bytes), Call.stream(1)]
        script += [evaluate_call(p, iv << 64 | gray(first + t)) for t in range(41)]
        _, _, stream, beyond, *blocks = execute(scheme, impl, isa, compiler, {}, script)
        assert stream == b"".join(blocks) and len(set(blocks)) == 41
        assert (beyond is None) == refused


@every_build
def test_counter_mode_starts_anywhere_in_a_batch(scheme, impl, isa, compiler):
    p, rng = catalog.manifest(scheme).parameters(), Random(3)
    script = [setup([ring.random_unit(rng, p.modulus) for _ in range(8)], p.modulus)]
    script += [blocks_call(p, first, 0, 70 - first) for first in range(64)]
    whole, *tails = map(unpadded, execute(scheme, impl, isa, compiler, {}, script)[1:])
    assert all(whole.endswith(tail) for tail in tails) and len({whole, *tails}) == 64


@every_rs_build
@pytest.mark.parametrize(("schedule", "units"), [("bootstrap", 5), ("circular", 3)])
def test_master_key_that_gives_no_output_is_refused(schedule, units, impl, isa, compiler):
    all_rejected = bytes((ring.evaluate(np.full(128, 256)) - 1).tolist())
    script = [Call("setup", all_rejected + bytes(128 * (units - 1))), Call.stream(1)]  # each s_i is 1
    assert execute("spring-rs", impl, isa, compiler, {"schedule": schedule}, script) == [None, None]

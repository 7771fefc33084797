import math
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from noisebench import catalog
from noisebench.cli.search import size_in_bytes
from noisebench.errors import InputError
from noisebench.estimators.firekite.multi_block_cost import MultiBlock, cheapest_multi_block
from noisebench.search.goal import Goal
from noisebench.search.prune import INCOMPLETE, first_true, prune
from noisebench.search.space import space_of
from noisebench.security import estimate


def shortlist(scheme, security, finalists=3, **fields):
    return prune(Goal(scheme=scheme, security=security, **fields), finalists)


def sets(found):
    return [one.estimate.parameters for one in found.finalists]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(0, 40), st.integers(0, 41), st.integers(0, 50))
def test_the_lowest_rung_is_found_from_any_guess(count, threshold, guess):
    def holds(index):
        assert 0 <= index < count
        return index >= threshold

    assert first_true(count, holds, guess) == min(threshold, count)


def test_pruning_finds_what_trying_every_set_finds():
    manifest, fixed = catalog.manifest("firekite"), {"n": 1024, "matrix": "ring"}
    space, lowest, tried = space_of(manifest), [], 0
    for m in range(128, 512, 32):
        candidates = [manifest.parameters(fixed | {"m": m, "k": k}) for k in range(2, (512 - m) // 10 + 1)]
        levels = {p: estimate("firekite", p.values()).security for p in candidates}
        lowest += [p for p in candidates if levels[p] >= 64 and not space.objection(p, 64)][:1]
        tried += len(candidates)
    found = shortlist("firekite", 64, fixed=fixed)
    assert len(lowest) > 3
    assert sets(found) == [p.values() for p in sorted(lowest, key=lambda p: space.work(p, "stream"))[:3]]
    assert found.estimated < tried / 2
    assert found.more_finalists


@pytest.mark.parametrize("name", ["128-n1024", "80-n1024", "80-n4096", "fpga"])
def test_the_bound_on_block_counts_loses_no_attack(name):
    p = catalog.manifest("firekite").parameters({"set": name})
    plans = [plan for blocks in range(4, p.m + 1) if (plan := MultiBlock(p, blocks)).fits]
    assert cheapest_multi_block(p, range(4, p.m + 1)) == min(plans, key=lambda plan: plan.log2_bit_operations)


def test_an_incomplete_estimate_is_never_recommended():
    """Small instances end on the floor of the block size, with a figure above this level."""
    found = shortlist("ggm-lwr", 20, finalists=1, fixed={"logB": 3, "m": 512})
    (best,) = found.finalists
    assert found.left_out[INCOMPLETE] and best.estimate.complete
    below = estimate("ggm-lwr", best.estimate.parameters | {"n": best.estimate.parameters["n"] - 16})
    assert below.security >= 20 and not below.complete


def test_the_cost_model_decides_the_answer():
    fixed = {"d": 128, "m": 16, "logB": 4}
    (matzov,) = sets(shortlist("ggm-mlwr", 128, fixed=fixed))
    (quantum,) = sets(shortlist("ggm-mlwr", 128, fixed=fixed, cost_model="core-svp-quantum"))
    assert (matzov["n"], quantum["n"]) == (4, 5)  # the paper's Table 2 also has n = 5 in its own model


def test_a_set_that_fails_to_decrypt_is_left_out():
    """FIPS 203 puts the failure of ML-KEM-512 at 2^-138.8."""
    fixed = {"k": 2, "eta1": 3, "eta2": 2, "du": 10}
    assert sets(shortlist("ml-kem", 128, fixed=fixed | {"dv": 4})) == [fixed | {"dv": 4}]
    found = shortlist("ml-kem", 128, fixed=fixed | {"dv": 3})
    assert not found.finalists and found.highest >= 128
    assert found.left_out == {"decryption may fail more often than 2^-128": 1}


def test_a_commitment_that_hardly_binds_is_left_out():
    fixed = {"n": 256, "beta": 12}
    assert shortlist("ringlpn-commit", 30, fixed=fixed).finalists
    found = shortlist("ringlpn-commit", 30, fixed=fixed | {"lambda": 8})
    assert not found.finalists and "binding" in next(iter(found.left_out))


def test_firekite_does_not_hide_behind_a_short_block():
    fixed = {"m": 928, "n": 2048, "k": 8, "matrix": "ring"}
    found = shortlist("firekite", 128, fixed=fixed)
    assert not found.finalists and found.highest >= 128


@pytest.mark.parametrize(("size", "most"), [("key_bytes", 300), ("output_bytes", 200), ("memory_bytes", 600)])
def test_a_limit_changes_the_answer(size, most):
    fixed = {"m": 512, "matrix": "ring"}
    assert getattr(shortlist("firekite", 80, 1, fixed=fixed).finalists[0].sizes, size) > most
    limited = shortlist("firekite", 80, fixed=fixed, **{f"max_{size}": most}).finalists
    assert limited and all(getattr(one.sizes, size) <= most for one in limited)


def test_a_scheme_with_no_space_searches_its_named_sets(monkeypatch):
    monkeypatch.setitem(catalog.schemes(), "firekite", replace(catalog.manifest("firekite"), search=""))
    found = shortlist("firekite", 100)
    assert "only its 15 named sets" in found.space and found.estimated == 15
    assert [(one["m"], one["n"]) for one in sets(found)] == [(352, 1024), (512, 4096)]
    with pytest.raises(InputError, match="does not declare its key bytes"):
        shortlist("firekite", 100, max_key_bytes=1000)


@pytest.mark.parametrize("name", [name for name, manifest in catalog.schemes().items() if manifest.search])
def test_work_does_not_fall_along_a_ladder(name):
    manifest, rungs = catalog.manifest(name), []
    space = space_of(manifest)
    for rung in next(iter(space.ladders())):
        with suppress(InputError):
            rungs.append(manifest.parameters(rung))
    work = [space.work(p, manifest.operations[0]) for p in rungs]
    assert work == sorted(work) and all(space.sizes(rungs[0]).model_dump().values())


def test_a_set_that_would_take_hours_is_no_finalist():
    found = shortlist("firekite", 1, fixed={"m": 4096, "n": 2**18, "k": 1, "matrix": "ring"})
    assert not found.finalists and found.left_out == {"the set is too slow to time": 1}


def test_a_search_that_runs_out_of_time_says_so():
    found = prune(Goal(scheme="firekite", security=128), 3, seconds=0)
    assert found.out_of_time and not found.finalists


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"scheme": "firekit"}, "Did you mean firekite"),
        ({"scheme": "chacha20"}, "declares no problem"),
        ({"security": math.nan}, "from 1 to 1024"),
        ({"security": 0}, "from 1 to 1024"),
        ({"fixed": {"matrx": "ring"}}, "Did you mean matrix"),
        ({"fixed": {"n": 1000, "m": 128}}, "power of two"),
        ({"max_key_bytes": 0}, "at least 1"),
        ({"operation": "strem"}, "Did you mean stream"),
    ],
)
def test_a_bad_goal_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        prune(Goal(**{"scheme": "firekite", "security": 128} | fields), 3)


def test_sizes_are_read_as_people_write_them():
    assert [size_in_bytes("", text) for text in ("4096", "2^12", "4KiB", "1.5 MB")] == [4096, 4096, 4096, 1_500_000]
    for text in ("4,096", "4K", "lots"):
        with pytest.raises(InputError, match="--max-key"):
            size_in_bytes("--max-key", text)

from collections import Counter
from functools import cache

import numpy as np
import pytest
from harness import noisebench, verdicts_without_timings
from made_up_timings import evidence_on
from scipy.stats import binom, chisquare

from noisebench import catalog
from noisebench.estimators.spring.rounding import preimages
from noisebench.paper.spring import formulas, sampling


def test_derived_claims():
    verdicts = verdicts_without_timings("spring").values()
    assert len(verdicts) == 68
    derived = {one.claim.name: one.verdict for one in verdicts if one.claim.kind == "derived"}
    assert Counter(derived.values()) == {"reproduced": 40, "erratum": 5, "underspecified": 6, "context": 4}
    errata = {"s1_2.vs_aesni", "s2_1.uniform", "app.k64.legall", "app.k128.rows", "app.k128.advantage"}
    assert {name for name, verdict in derived.items() if verdict == "erratum"} == errata


@pytest.mark.parametrize(("d", "most_lost"), [(1, 32), (8, 4), (16, 2)])
def test_shortfall_agrees_with_scipy(d, most_lost):
    assert 2 ** formulas.shortfall(128, 96, d) / binom.sf(most_lost, 128 // d, 1 - (256 / 257) ** d) == pytest.approx(1)


@pytest.mark.parametrize(("rounding", "commonest"), [("top-bits", None), ("printed", 0), ("authors", 8)])
def test_bias_shows_in_the_stream_of_fast(rounding, commonest):
    done = noisebench("stream", "spring-rs", f"rounding={rounding}", "--bytes", 2**22, text=False)
    stream = np.frombuffer(done.stdout, np.uint8)
    counts = np.bincount(np.concatenate([stream >> 4, stream & 15]))
    expected = np.array(preimages(16, rounding)) * 2**23 / 256
    assert chisquare(counts, expected).pvalue > 1e-3
    assert sampling.uniformity(counts.tolist()) == pytest.approx(tuple(chisquare(counts)))
    if commonest is not None:
        assert chisquare(counts).pvalue < 1e-100 and (counts.argmax(), counts.argmin()) == (commonest, 15)


def test_counted_waste_agrees_with_the_formula():
    counted = sampling.waste("quick")
    for d, kept in counted["kept"].items():
        assert 100 * (1 - kept / counted["good"]) == pytest.approx(formulas.waste(int(d)), abs=0.2)


@cache
def verdicts_on(slowdown):
    """The verdicts on a made-up machine with no NEON, which takes `slowdown` times the cycles of Table 1."""
    table = {"spring-rs": {"sse2": 6, "avx2": 2.8}, "spring-bch": {"pclmul": 46, "avx2": 19.5}}
    table["spring-crt"] = {"pclmul": 23.5 * 127 / 128}

    def cycles(one):
        return None if one.isa == "neon" else slowdown * table.get(one.scheme, {}).get(one.isa, 1)

    paper = catalog.paper("spring")
    evidence = evidence_on(paper, cycles, "no NEON")
    measured = [claim for claim in evidence.claims.values() if claim.kind == "measured"]
    return {claim.name: paper.study.rules.verdict(claim, evidence) for claim in measured}


@pytest.mark.parametrize("cell", ["ivy.bch", "ivy.crt", "ivy.rs", "hsw.bch", "hsw.rs"])
def test_each_speed_is_judged_on_its_own_instruction_set(cell):
    same = verdicts_on(1)[f"t1.{cell}"]
    assert (same.verdict, float(same.ours)) == ("consistent", float(same.claim.value))
    assert verdicts_on(2)[f"t1.{cell}"].verdict == "inconsistent"


def test_arm_is_skipped_and_a_ratio_does_not_depend_on_the_machine():
    slow = verdicts_on(2)
    assert (slow["t1.a7.rs"].verdict, slow["t1.a7.rs"].reason) == ("skipped", "no NEON")
    assert (slow["s1_2.avx2_gain"].verdict, slow["s1_2.avx2_gain"].ours) == ("consistent", "2.14")

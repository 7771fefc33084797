from collections import Counter

import pytest
from harness import verdicts_without_timings
from made_up_timings import evidence_on, verdicts_of
from scipy.stats import norm

from noisebench import catalog
from noisebench.estimators.firekite import levieil_fouque
from noisebench.paper.firekite import formulas
from noisebench.paper.firekite.experiments import LENGTHS, LEVELS, RECOMMENDED, TABLE_LEVELS


def test_every_formula_reproduces():
    verdicts = verdicts_without_timings("firekite").values()
    assert len(verdicts) == 93
    bases = Counter(verdict.basis for verdict in verdicts if verdict.verdict == "reproduced")
    assert bases == {"paper-formula": 44, "fitted": 15, "arithmetic": 1}
    assert {verdict.verdict for verdict in verdicts} == {"reproduced", "context", "skipped"}


@pytest.mark.parametrize("width", [36, 54, 117, 170, 512])
def test_the_far_tail_agrees_with_scipy(width):
    assert levieil_fouque.quantile(width) == pytest.approx(norm.isf(0.4054651081 / 2**width), rel=1e-9)


def test_our_sets_reach_their_level():
    for level, n in [(s, n) for s in LEVELS for n in RECOMMENDED] + [(s, n) for s in TABLE_LEVELS for n in LENGTHS]:
        p = formulas.cheapest_set(n, level)
        assert levieil_fouque.security(p.m, n, p.k)[0] >= level and p.m % 8 == p.output_bits % 8 == 0


@pytest.mark.parametrize("level", TABLE_LEVELS)
@pytest.mark.parametrize("n", [4096, 8192, 16384])
def test_the_search_finds_the_papers_own_sets(level, n):
    assert formulas.cheapest_set(n, level) == catalog.manifest("firekite").parameters({"set": f"{level}-n{n}"})


def verdicts_on(cycles_a_byte):
    paper = catalog.paper("firekite")
    return {one.claim.name: one for one in verdicts_of(paper, evidence_on(paper, cycles_a_byte)).values()}


def test_a_machine_like_the_papers_is_consistent():
    def like_the_papers(one):
        cycles = 3200 / 115 * one.parameters.get("m", 352) / 352 / {1: 1, 2: 1.5, 4: 2}[one.threads]
        return cycles * (0.9 * 381 if one.operation == "product" else 1)

    verdicts = verdicts_on(like_the_papers)
    assert (verdicts["t3.n4096.t1"].ours, verdicts["s4_3.matvec_share"].ours) == ("115", "90.0")
    names = ["t3.n4096.t1", "t3.n4096.t4", "f2", "f4", "s4_3.matvec_share", "s5_1.gain.n65536.t1to2"]
    assert {verdicts[name].verdict for name in names} == {"consistent"}


def test_a_missing_core_skips_and_a_loss_does_not():
    gaining = verdicts_on(lambda one: {1: 8, 2: 6, 4: None}[one.threads])
    assert [gaining[name].verdict for name in ("f4", "t3.n4096.t4", "s5_1.gain.n4096.t2to4")] == ["skipped"] * 3
    losing = verdicts_on(lambda one: {1: 8, 2: 9, 4: None}[one.threads])
    assert [losing[name].verdict for name in ("f2", "f4", "t3.n4096.t1")] == ["inconsistent"] * 3

"""The verdicts, the formulas behind them, and the exhibits."""

from collections import Counter

import pytest
from harness import verdicts_without_timings
from made_up_timings import evidence_on, verdicts_of

from noisebench import catalog
from noisebench.claims import read_claims
from noisebench.impls.ggm import model
from noisebench.paper.mlwr_prf import formulas

PAPER = catalog.paper("mlwr_prf")
MAIN = catalog.manifest("ggm-mlwr").parameters()


def test_verdicts_of_the_formulas():
    verdicts = verdicts_without_timings("mlwr_prf").values()
    kinds = Counter(verdict.verdict for verdict in verdicts)
    assert kinds == {"reproduced": 129, "erratum": 4, "underspecified": 1, "context": 3, "skipped": 8}
    errata = {verdict.claim.name: float(verdict.ours) for verdict in verdicts if verdict.verdict == "erratum"}
    assert errata == {
        "t1.ours_mlwr.key": 384,
        "t2.d128m4n5.cost": 69120 * 128,
        "t4.m460n800.rows": 57.5,
        "a2.m_rule": 3,
    }


@pytest.mark.parametrize("scheme", ["ggm-mlwr", "ggm-lwr"])
def test_the_named_sets_are_the_papers(scheme):
    table = "t2." if scheme == "ggm-mlwr" else "t4."
    claims = [claim for claim in read_claims(PAPER.claims_file).values() if claim.name.startswith(table)]
    named = {name: values | {"q": "65536"} for name, values in catalog.manifest(scheme).named_sets.items()}
    assert named == {claim.name.split(".")[1]: claim.given for claim in claims}


def test_counter_mode_formulas_against_a_count_of_nodes():
    def nodes(p, blocks):
        paths = [model.path_of(p, counter) for counter in range(blocks)]
        return len({path[:level] for path in paths for level in range(1, p.depth + 1)})

    assert formulas.rows_per_block(MAIN, 100) == pytest.approx(16 + nodes(MAIN, 100) / 100)
    binary = catalog.manifest("ggm-mlwr").parameters({"omega": 2})
    assert formulas.nodes_per_step(2, 128) == pytest.approx((nodes(binary, 1024) - nodes(binary, 512)) / 512, rel=0.01)


def judged_on(cycles_of):
    evidence = evidence_on(PAPER, cycles_of)
    verdicts = verdicts_of(PAPER, evidence)
    measured = Counter(verdict.verdict for verdict in verdicts.values() if verdict.claim.kind == "measured")
    return measured, {exhibit.label: exhibit for exhibit in PAPER.study.exhibits(evidence, verdicts)}


def like_the_papers(one):
    if one.operation == "row":
        return 15000 if one.parameters["d"] == 256 else 5000
    phases = {"setup": 80000, "load_key": 5000, "evaluate": 700000, "output": 240000}
    return phases.get(one.operation, 40 if one.scheme == "ggm-mlwr" else 64)


def test_a_machine_like_the_papers_is_consistent():
    measured, exhibits = judged_on(like_the_papers)
    assert measured == {"consistent": 8, "context": 3}
    assert "1.80 times" in exhibits["missing multiplications"].text
    assert "about 71" in exhibits["missing multiplications"].text


def test_a_slower_machine_is_inconsistent():
    assert judged_on(lambda one: 2 * like_the_papers(one))[0] == {"inconsistent": 8, "context": 3}


def test_a_machine_without_avx2_keeps_the_tables():
    measured, exhibits = judged_on(lambda one: None if one.impl == "paper" else 3)
    assert measured == {"skipped": 8, "context": 3}
    assert "missing multiplications" not in exhibits
    assert exhibits["Table 3"].rows[-1][3:] == ["skipped", "3.00 [3.00, 3.00]", "skipped"]

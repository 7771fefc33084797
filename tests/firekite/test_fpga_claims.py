"""The verdicts on Section 5.2, from made-up results."""

import pytest

from noisebench import catalog
from noisebench.claims import read_claims
from noisebench.evidence import Evidence
from noisebench.fpga.records import Area, Simulation, Synthesis
from noisebench.hardware.dma.core import PAYLOAD, SYSTEMS
from noisebench.paper.firekite import fpga
from noisebench.provenance import provenance
from noisebench.sandbox import Sandbox

LIKE_THE_PAPERS = {"firekite": 4, "cbc": 1, "ctr": 2, "ctr-sp128": 5}


@pytest.fixture
def judged(tmp_path):
    paper, made = catalog.paper("firekite"), provenance(Sandbox.prepare(environment="hardware"))

    def save(record, stage, core, variant, **fields):
        (tmp_path / stage).mkdir(exist_ok=True)
        path = tmp_path / stage / f"{core}.{variant}.json"
        record(core=core, variant=variant, parameters={}, source_digest="", provenance=made, **fields).save(path)
        return path

    def judge(speeds=LIKE_THE_PAPERS, round_cycles=32, status="ok"):
        cycles = {one.name: PAYLOAD / speeds.get(one.name, speeds[one.cipher]) for one in SYSTEMS}
        area = Area(lut=111, ff=222, dsp=0, bram=0, cells={})
        files = [
            save(Simulation, "simulate", "dma", "figure5", cycles=cycles, status=status, reason="a wrong byte"),
            save(Simulation, "simulate", "firekite", "logic", cycles={"round": round_cycles}, status=status),
            save(Simulation, "simulate", "firekite", "block-ram"),
            save(Synthesis, "synthesise", "firekite", "logic", family="cyclonev", area=area),
        ]
        evidence = Evidence({}, {}, read_claims(paper.claims_file), parts={"hardware": files})
        claims = [claim for claim in evidence.claims.values() if "FPGA" in claim.platform]
        verdicts = {claim.name.removeprefix("s5_2."): paper.study.rules.verdict(claim, evidence) for claim in claims}
        return verdicts, list(fpga.exhibits(evidence))

    return judge


def test_results_like_the_papers_are_consistent(judged):
    verdicts, (figure, _, _) = judged()
    assert (verdicts["f5"].verdict, verdicts["cycles"].verdict) == ("consistent", "consistent")
    assert "skipped" not in {verdict.verdict for verdict in verdicts.values()}
    assert verdicts["sp_ratio_min"].ours == "4.00 (CBC), 0.80 (CTR)"
    assert verdicts["sp_ratio_max"].ours == "4.00 (CBC), 2.00 (CTR)"
    assert len(figure.points) == 18 and max(point.y for point in figure.points) == 5


@pytest.mark.parametrize("change", [{"ctr-dp32": 3.99}, {"cbc-dp64": 5}, {"ctr-sp128": 2}])
def test_another_order_or_a_slower_round_is_inconsistent(judged, change):
    verdicts, _ = judged(LIKE_THE_PAPERS | change, round_cycles=36)
    assert (verdicts["f5"].verdict, verdicts["cycles"].verdict) == ("inconsistent", "inconsistent")


def test_an_absent_count_says_why(judged):
    verdicts, _ = judged()
    assert (verdicts["logic_firekite"].ours, verdicts["regs_firekite"].ours) == ("111 (logic)", "222 (logic)")
    assert "block-ram is synthesised for cyclonev only at full effort" in verdicts["logic_firekite"].reason


def test_nothing_is_published_for_a_core_that_failed(judged):
    verdicts, (note, resources) = judged(status="failed")
    assert {verdicts[name].verdict for name in ("f5", "cycles", "dp_ratio_min")} == {"skipped"}
    assert verdicts["logic_firekite"].ours == "" and "a wrong byte" in note.text
    assert all(row[1] == "" for row in resources.rows)

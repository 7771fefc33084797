"""The FPGA verdicts and figures, from records whose numbers are made up for the test."""

import pytest

from noisebench import catalog
from noisebench.claims import read_claims
from noisebench.evidence import Evidence
from noisebench.fpga.records import Area, Simulation, Synthesis
from noisebench.paper.kyber.fpga_exhibits import fpga_exhibits
from noisebench.provenance import provenance

PAPER = catalog.paper("kyber")
CLAIMS = read_claims(PAPER.claims_file)
NTT_CYCLES = {"ntt+intt": 500, "ntt": 200, "intt": 300, "load": 10, "unload": 20}


@pytest.fixture
def evidence(tmp_path):
    made = {"parameters": {}, "source_digest": "", "provenance": provenance(None)}
    area = Area(lut=5320, ff=1064, dsp=11, bram=7, cells={})

    def with_unit(**outcome):
        unit = {"core": "kyber-ntt", "variant": "4-butterflies", **made}
        system = {"core": "kyber-system", "variant": "ntt-offloaded", **made}
        steps = {
            "simulate/kyber-ntt.4-butterflies.json": Simulation(cycles=NTT_CYCLES, **unit, **outcome),
            "synthesise/kyber-ntt.4-butterflies.xc7.json": Synthesis(family="xc7", area=area, **unit),
            "simulate/kyber-system.ntt-offloaded.json": Simulation(
                cycles={"encaps": 4000, "load": 1, "unload": 2}, **system
            ),
        }
        for name, step in steps.items():
            step.save(tmp_path / name)
        return Evidence({}, {}, CLAIMS, parts={"hardware": [tmp_path / name for name in steps]})

    return with_unit


def verdict(name, evidence):
    return PAPER.study.rules.verdict(CLAIMS[f"kyber.{name}"], evidence)


def drawn(evidence):
    return {getattr(one, "name", one.label): one for one in fpga_exhibits(evidence)}


def test_ours_stands_beside_the_papers_figures(evidence):
    expected = {"ntt.best.latency": "500", "f3b.ntt": "200", "f3b.invntt": "300", "f4.ntt_hw_part": "0.800 (modelled)"}
    expected |= {"ntt.base.lut": "10.0", "ntt.second.ff": "1.00", "ntt.best.dsp": "5.00", "ntt.best.bram": "2.50"}
    found = {name: verdict(name, evidence()) for name in expected}
    assert {name: one.ours for name, one in found.items()} == expected
    assert {one.verdict for one in found.values()} == {"context"}


def test_figures_hold_what_there_is_and_name_what_is_absent(evidence):
    exhibits = drawn(evidence())
    assert [(one.x, one.y) for one in exhibits["figure3b"].points if one.series == "ours"] == [
        ("NTT", 230),
        ("Inverse NTT", 330),
    ]
    assert "Skipped: needs the core kyber-encaps" in exhibits["figure3b"].caption
    assert "variant 8-butterflies" in exhibits["butterflies"].caption
    assert ["NTT unit, 4 butterflies", 500, "5320 (10.0%)", "1064 (1.0%)", "11 (5.0%)", "7 (2.5%)"] in exhibits[
        "xc7z020"
    ].rows


def test_nothing_is_shown_of_a_unit_that_failed(evidence):
    failed = evidence(status="failed", reason="byte 3 differs")
    for name in ("ntt.best.latency", "ntt.best.lut", "f3b.ntt"):
        assert not verdict(name, failed).ours
        assert "byte 3 differs" in verdict(name, failed).reason
    exhibits = drawn(failed)
    assert "An NTT unit" not in exhibits
    for name in ("figure3a", "figure3b", "butterflies", "latency-and-area"):
        assert all(point.series.startswith("published") for point in exhibits[name].points)


def test_a_run_without_hardware_says_so():
    assert "which this run left out" in verdict("f3a", Evidence({}, {}, CLAIMS)).reason

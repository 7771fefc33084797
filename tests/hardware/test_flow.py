"""The FPGA flow, on a small core that is loaded as a user's would be."""

import json
from pathlib import Path

import pytest
from harness import noisebench

from noisebench.evidence import Missing
from noisebench.fpga import route
from noisebench.fpga.core import Mismatch, core
from noisebench.fpga.direct import run_jobs
from noisebench.fpga.jobs import check_digest, jobs_for
from noisebench.fpga.simulate import Simulator
from noisebench.fpga.synthesise import area_of
from noisebench.fpga.workshop import ToolFailure, Workshop, workshop
from noisebench.sandbox import Sandbox, why_no_engine


@pytest.fixture
def summer(monkeypatch):
    monkeypatch.setenv("NOISEBENCH_PATH", str(Path(__file__).parent / "example"))
    return core("summer")


def tools():
    return Sandbox.prepare(environment="hardware")


def changed(entry, **changes):
    return entry.variant("slow").model_copy(update=changes)


def test_the_command_counts_cycles_and_cells_and_simulates_the_netlist(summer):
    done = noisebench("hardware", "summer", "--containers", "off", "--json")
    assert done.returncode == 0, done.stderr
    (row,) = json.loads(done.stdout)
    assert row["cycles"] == 5 * 13  # a word takes one cycle to come in, and twelve to be answered
    assert (row["ff"], row["dsp"], row["bram"]) == (32 + 8 + 4 + 1 + 1, 0, 0) and row["lut"] > 32


def test_each_kind_of_bug_is_caught(summer):
    findings = {1: "alone: byte 0 is", 2: "changed before it was accepted", 3: "after a reset", 4: "no word moved"}
    with workshop(tools()) as shop:
        simulator = Simulator(shop, summer.variant("slow"))
        for bug, finding in findings.items():
            with pytest.raises(Mismatch, match=finding):
                summer.core.check(changed(summer, settings={"bug": bug}), simulator)


def test_nothing_is_published_for_a_core_that_fails(summer, tmp_path):
    (source,) = summer.variant("slow").sources
    (unclean := tmp_path / source.name).write_text(source.read_text().replace("logic busy;", "logic busy, spare;"))
    variant = changed(summer, sources=[unclean])
    assert check_digest(summer, variant) != check_digest(summer, changed(summer))
    figures = run_jobs(jobs_for(summer, variant, "full", tools()))
    (row,) = figures.rows()
    assert set(row) == {"core", "variant", "status"} and "spare" in row["status"]
    for ask in (lambda: figures.cycles("sum"), lambda: figures.area("xc7"), figures.megahertz):
        with pytest.raises(Missing, match="failed in simulation"):
            ask()


@pytest.mark.parametrize(("command", "status"), [(["sleep", "9"], "timed out"), (["vivado"], "tool missing")])
def test_a_time_out_and_a_missing_tool_are_named(command, status):
    with workshop(tools(), seconds=0.2) as shop, pytest.raises(ToolFailure) as raised:
        shop.run(command)
    assert raised.value.status == status


@pytest.mark.parametrize(
    ("log", "ending", "status", "reason"),
    [
        ("DP16KD: 3/ 208 1%\n TRELLIS_COMB: 91000/  83640   108%", "failed", "does not fit", "91000 TRELLIS_COMB"),
        ("Max frequency for clock 'clk_i': 69.11 MHz (FAIL at 100.00 MHz)", "timed out", "timed out", "not routed.*69"),
    ],
)
def test_a_design_that_is_not_routed_says_why(summer, tmp_path, log, ending, status, reason):
    class Stopped(Workshop):
        def run(self, *_):
            (self.folder / "route.log").write_text(log)
            raise ToolFailure(ending, "nextpnr stopped")

    with pytest.raises(ToolFailure, match=reason) as raised:
        route.route(Stopped(tools(), tmp_path), summer.variant("slow"))
    assert raised.value.status == status


def test_lut_ram_counts_as_luts_and_an_unknown_cell_is_refused():
    area = area_of({"LUT6": 3, "RAM64M": 2, "SRL16E": 1, "CARRY4": 9, "RAMB36E1": 1, "RAMB18E1": 1, "FDRE": 7})
    assert (area.lut, area.ff, area.dsp, area.bram) == (12, 7, 0, 3)
    with pytest.raises(ToolFailure, match="LDCE"):
        area_of({"LDCE": 1})


@pytest.mark.exhaustive
def test_every_step_runs_in_docker(summer):
    if obstacle := why_no_engine():
        pytest.skip(obstacle)
    done = noisebench("hardware", "summer", "--containers", "docker", "--effort", "full", "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    mapped, routed = json.loads(done.stdout)
    assert mapped["cycles"] == 5 * 13 and routed["mhz"] > 50

"""Result folders, the verdicts on cores, and what is written."""

import json
import os
import subprocess
from random import Random
from xml.etree import ElementTree

import pytest
import yaml
from harness import CHECKOUT, noisebench

from noisebench import provision
from noisebench.cases import baselines
from noisebench.errors import InputError
from noisebench.fpga.records import Area, Simulation, Synthesis
from noisebench.gate.baseline import Baseline
from noisebench.gate.defaults import FOLDER_TOLERANCE
from noisebench.gate.folders import compare_folders
from noisebench.gate.formats import junit, markdown
from noisebench.gate.rows import Comparison, Row
from noisebench.records import Clock, Machine, Measurement, Provenance, Timings

WORKFLOW = CHECKOUT / ".github/workflows/compare.yml"


def results(folder, times=None, cpu="one CPU", pace=1, cycles=100, lut=1000, status="ok"):
    """As `reproduce` leaves them. `pace` slows the whole sitting."""
    rng = Random(folder.name)
    machine = Machine(cpu=cpu, architecture="x86_64", features=[], cores=2, kernel="")
    made = Provenance(commit="", recorded="", machine=machine, environment="host", image=None, tools={})
    subject = {"scheme": "", "parameters": {}, "impl": "", "operation": "", "threads": 1, "status": "ok", "work": 10}
    measurements = [
        Measurement(key=key, samples=[pace * time * rng.uniform(0.98, 1.02) for _ in range(101)], **subject)
        for key, time in {baselines()[0].key: 50, **(times or {"a": 100, "b": 200})}.items()
    ]
    timings = Timings(
        experiment="main", provenance=made, clock=Clock(name="tsc", unit="ticks"), measurements=measurements
    )
    timings.save(folder / "timings/paper/main.json")
    step = {"core": "c", "variant": "v", "parameters": {}, "source_digest": "", "provenance": made}
    Simulation(cycles={"round": cycles}, **step).save(folder / "cores/simulate/c.v.json")
    area = Area(lut=lut, ff=10, dsp=0, bram=0, cells={})
    Synthesis(family="xc7", area=area, status=status, **step).save(folder / "cores/synthesise/c.v.xc7.json")
    return folder


@pytest.mark.parametrize(
    ("head", "code", "notable"),
    [
        ({"pace": 1.5, "lut": 1010}, 0, {}),
        ({"times": {"a": 130, "b": 100}}, 1, {"paper/main: a": "regressed", "paper/main: b": "improved"}),
        ({"cpu": "another"}, 3, {"paper/main: a": "not comparable", "paper/main: b": "not comparable"}),
        ({"times": {"a": 100}}, 3, {"paper/main: b": "not comparable"}),
        ({"times": {"a": 100, "b": 200, "c": 1}}, 3, {"paper/main: c": "not comparable"}),
        ({"cycles": 101, "lut": 900}, 1, {"c v round": "regressed", "c v xc7 lut": "improved"}),
        ({"lut": 1030}, 1, {"c v xc7 lut": "regressed"}),
        ({"status": "failed"}, 1, {"c v": "failed"}),
        ({"status": "timed out"}, 3, {"c v": "not comparable"}),
    ],
)
def test_result_folders(tmp_path, head, code, notable):
    found = compare_folders(results(tmp_path / "base"), results(tmp_path / "head", **head), FOLDER_TOLERANCE)
    assert {row.name: row.verdict for row in found.rows if row.verdict not in ("ok", "skipped")} == notable
    assert found.exit_code == code


def test_an_empty_folder_is_not_comparable_and_a_damaged_one_is_refused(tmp_path):
    (empty := tmp_path / "empty").mkdir()
    done = noisebench("compare", empty, results(tmp_path / "head"), "--json")
    assert done.returncode == json.loads(done.stdout)["exit_code"] == 3
    nothing = compare_folders(empty, empty, FOLDER_TOLERANCE)
    assert nothing.exit_code == 3
    assert ElementTree.fromstring(junit(nothing)).get("errors") == "1"
    (tmp_path / "head/timings/paper/main.json").write_text("{")
    with pytest.raises(InputError, match=r"main\.json: damaged"):
        compare_folders(empty, tmp_path / "head", FOLDER_TOLERANCE)


def test_names_and_messages_stay_text():
    text = "a|b <img src=x> [link](y) @team\n# title \x1b"
    rows = [Row(kind="output", name=text, verdict="failed", reason=text)]
    comparison = Comparison(base=text, head="", notes=[], rows=rows)
    escaped = r"a\|b \<img src=x\> \[link\](y) @&#8203;team \# title"
    assert markdown(comparison).count(escaped) == 3
    assert ElementTree.fromstring(junit(comparison)).find(".//failure").get("message") == f"failed; {text[:-1]}"


def test_the_committed_baseline_opens():
    builds = Baseline.load(CHECKOUT / ".ci/baseline.json").builds
    assert builds and all(one.instructions for found in builds.values() for one in found.values() if one.status == "ok")


def test_actionlint_passes_the_workflow_and_not_a_broken_one():
    def lint(text):
        command = [provision.environment("valgrind") / "bin/actionlint", "-pyflakes="]
        command += [f"-shellcheck={provision.environment('clang') / 'bin/shellcheck'}", "-"]
        return subprocess.run(command, input=text, capture_output=True, text=True).stdout

    assert lint(WORKFLOW.read_text()) == ""
    assert "not defined" in lint(WORKFLOW.read_text().replace("runner.temp", "runner.tmp"))
    assert "secrets." not in WORKFLOW.read_text()


@pytest.mark.parametrize(("code", "reported", "expected"), [(0, True, 0), (1, True, 1), (3, True, 0), (3, False, 3)])
def test_the_workflow_fails_on_a_finding_or_with_no_report(tmp_path, code, reported, expected):
    (step,) = (step for step in yaml.safe_load(WORKFLOW.read_text())["jobs"]["compare"]["steps"] if "run" in step)
    report = "mkdir compare; echo table > compare/compare.md\n" * reported
    (tmp_path / "noisebench").write_text(f"#!/bin/sh\n{report}exit {code}\n")
    (tmp_path / "noisebench").chmod(0o755)
    variables = os.environ | {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = subprocess.run(["bash", "-ec", step["run"]], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.returncode == expected
    assert (tmp_path / "summary").exists() == reported
    assert ("::warning::" in done.stdout) == (code == 3 and reported)

"""The whole workflow, on a small scheme that is loaded as a user's would be."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pypdf
import pytest
from harness import CHECKOUT

from noisebench.sandbox import why_no_engine


def results(toy):
    """When each result was written."""
    patterns = ["builds/*/build.json", "verifications/*/*.json", "timings/*/*.json", "computations/*/*.json"]
    return {str(path.relative_to(toy.out)): path.stat().st_mtime_ns for one in patterns for path in toy.out.glob(one)}


def claims(toy):
    with (toy.out / "claims.csv").open() as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def succeeded(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_text_stays_text(out):
    page = (out / "report.html").read_text()
    assert "<script" not in page and "<i>" not in page and "&lt;script&gt;alert(1)" in page
    assert "http" not in page  # so it works offline
    pdf = " ".join(page.extract_text() for page in pypdf.PdfReader(out / "report.pdf").pages)
    assert "#panic(1) $x_1$ 100% & \\input{x}" in " ".join(pdf.split())
    assert (out / "tables/toy-text.csv").read_text().splitlines()[1] == "'=$(x) <i>_%#panic(1) $a^$,-3"
    assert r"=\$(x) \textless{}i\textgreater{}\_\%\#panic(1)" in (out / "tables/toy-text.tex").read_text()


def test_two_runs_at_once_then_explain_then_report(toy):
    with ThreadPoolExecutor(2) as pool:
        jobs = sorted(succeeded(done)["jobs"] for done in pool.map(lambda _: toy.reproduce(), range(2)))
    assert jobs[0] == 0 < jobs[1]  # the second waited, and then found nothing to do
    assert [row["verdict"] for row in claims(toy).values()] == ["reproduced", "context"]
    assert claims(toy)["toy.period"]["quantity"].startswith("'=")
    assert_text_stays_text(toy.out)
    standings = [(one["status"], one["today"]) for one in toy.record("chapters/toy.json")["standings"]]
    assert standings == [("broken", 6), ("holds", 102), ("undercut", 102), ("unknown", 10), ("no claim", 12)]
    assert "0 of 1" in (toy.out / "tables/security-toy-guess-runs.csv").read_text()
    assert "lattice-estimator was absent" in (toy.out / "report.html").read_text()

    (traced,) = succeeded(toy("explain", "toy.speed", "--out", toy.out, "--json"))["measurements"]
    assert len(traced["samples"]) == 101 and min(traced["samples"]) > 0
    assert "-O3" in traced["build"]["flags"] and "gcc" in traced["build"]["compiler"]
    assert traced["parameters"] == {"step": 3} and traced["clock"]["name"] and traced["provenance"]["machine"]["cpu"]
    assert (traced["provenance"]["environment"], traced["provenance"]["image"]) == ("host", None)
    assert "-DNB_PARAM_STEP=3" in toy("explain", "toy.speed", "--out", toy.out).stdout
    assert toy.record("timings/toy/commands.json")["clock"]["name"] == "hyperfine"

    # The report needs neither the scheme nor any tool.
    page = (toy.out / "report.html").read_bytes()
    shutil.rmtree(toy.root)
    (toy.out / "report.html").unlink()
    succeeded(toy("report", toy.out, "--json", env={"NOISEBENCH_CACHE": "/dev/null/none"}))
    assert (toy.out / "report.html").read_bytes() == page


def test_exactly_what_is_stale_runs_again(reproduced):
    toy = reproduced
    shutil.rmtree(toy.out / ".snakemake")  # as in a copied folder
    before = results(toy)

    toy.edit("impls/toy/term.h", "(i) * NB_PARAM_STEP", "NB_PARAM_STEP * (i)")
    toy.edit("paper/toy/constants.py", "256", "128")
    done = toy.reproduce()

    (fast,) = (name for name in before if name.startswith("builds/toy.fast"))
    timed = {f"{stage}/toy/{name}.json" for stage in ("verifications", "timings") for name in ("toy.main", "commands")}
    changed = {name for name, written in results(toy).items() if written != before[name]}
    assert changed == {fast, *timed, "computations/toy/period.json"}
    assert done.returncode == 1 and "toy.period differs" in done.stderr
    assert claims(toy)["toy.period"]["verdict"] == "differs"


def test_failed_job_names_its_log_and_wrong_code_is_never_timed(toy):
    toy.edit("impls/toy/fast.c", "return NB_OK;", "return NB_OK")
    done = toy.reproduce()
    assert done.returncode == 1 and "Traceback" not in done.stderr
    (log,) = toy.out.glob("logs/build/toy.fast*.log")
    assert str(log) in done.stderr and "expected" in log.read_text()
    assert {"timings/toy/sweep.json", "computations/toy/period.json"} <= set(results(toy))

    toy.edit("impls/toy/fast.c", "return NB_OK", "call->out[7] ^= 1;\n  return NB_OK;")
    done = toy.reproduce()
    assert done.returncode == 1 and "differs from the model at byte 7" in done.stderr
    timed = {one["impl"]: one for one in toy.record("timings/toy/toy.main.json")["measurements"]}
    assert timed["fast"]["status"] == "failed" and not timed["fast"]["samples"] and timed["ref"]["samples"]
    assert claims(toy)["toy.speed"]["verdict"] == "skipped"
    assert "Failed check" in (toy.out / "report.html").read_text()


def test_killed_run_resumes_and_keeps_its_results(toy):
    command = [sys.executable, "-P", "-m", "noisebench", "reproduce", "toy", "--out", toy.out, "--containers", "off"]
    command += toy.without
    environment = os.environ | toy.env | {"PYTHONPATH": str(CHECKOUT / "src")}
    for stage in ("builds/*/build.json", "timings/*/*.json"):
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, start_new_session=True) as run:
            while len(list(toy.out.glob(stage))) < 2:
                assert run.poll() is None
                time.sleep(0.02)
            os.killpg(run.pid, signal.SIGKILL)
        assert all(toy.record(name)["format"] for name in results(toy))

    before = results(toy)
    first = min((name for name in before if name.startswith("timings")), key=before.get)
    succeeded(toy.reproduce())
    after = results(toy)
    assert all(after[name] == before[name] for name in before if name == first or name.startswith("builds"))
    assert claims(toy)["toy.period"]["verdict"] == "reproduced"


def test_docker_puts_the_image_into_every_result(toy):
    if obstacle := why_no_engine():
        pytest.skip(obstacle)
    succeeded(toy.reproduce("docker"))
    records = [toy.record(name) for name in results(toy) if not name.startswith("computations")]
    (image,) = {record.get("provenance", record)["image"] for record in records}
    assert image.startswith("sha256:")
    assert subprocess.run(["docker", "image", "inspect", image], capture_output=True).returncode == 0
    assert {path.stat().st_uid for path in toy.out.rglob("*")} == {os.getuid()}


def test_plain_snakemake_plans_the_same_run(toy):
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", CHECKOUT / "Snakefile", "--dry-run", "--cores=1"]
    command += ["--config", "papers=toy", "containers=off"]
    environment = os.environ | toy.env | {"PYTHONPATH": str(CHECKOUT / "src")}
    done = subprocess.run(command, cwd=toy.root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "timings/toy/sweep.json" in done.stdout + done.stderr
    assert (toy.root / "results/jobs/report.json").exists()

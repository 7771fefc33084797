"""A job runs again exactly when its description changes. These change one thing at a time, and compare descriptions."""

import os
import subprocess
import sys

import pytest
from harness import CHECKOUT

PLAN = """
import os, sys
from pathlib import Path
from noisebench import plan, sandbox
prepared = sandbox.Sandbox.prepare().model_copy(update={"image": os.environ.get("IMAGE")})
sandbox.Sandbox.prepare = lambda *_: prepared
plan.Plan(plan.Settings(papers=["toy"])).write_jobs(Path(sys.argv[1]))
"""
TIMED = {f"{stage}/toy/{name}" for stage in ("verify", "measure") for name in ("toy.main", "commands", "sweep")}
WITH_FAST = {name for name in TIMED if not name.endswith("sweep")}
BUILDS = {"build/driver", "build/toy", "build/chacha20", "build/aes-128-ctr"}


def planned(toy, **env):
    environment = os.environ | toy.env | {"PYTHONPATH": str(CHECKOUT / "src")} | env
    subprocess.run([sys.executable, "-P", "-B", "-c", PLAN, toy.out], env=environment, check=True)
    return {path: path.stat().st_mtime_ns for path in (toy.out / "jobs").rglob("*.json")}


def rewritten(toy, before, after):
    names = (str(path.relative_to(toy.out / "jobs"))[:-5] for path in after if after[path] != before.get(path))
    return {name.split(".")[0] if name.startswith("build/") else name for name in names}


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        ("impls/toy/term.h", "(i) *", "(0 + (i)) *", {"build/toy", *WITH_FAST}),
        ("impls/toy/scheme.toml", '["step"]', '["step"], flags = ["-O1"]', {"build/toy", "judge/toy", *WITH_FAST}),
        ("impls/toy/scheme.py", "stream(300)", "stream(301)", {"estimate/toy", *TIMED}),
        ("paper/toy/study.py", '"step": 5', '"step": 7', {"judge/toy", *(TIMED - WITH_FAST)}),
        ("paper/toy/constants.py", "256", "512", {"compute/toy/period", "judge/toy"}),
        ("impls/toy/security.py", "unit=3", "unit=4", {"estimate/toy"}),
        ("impls/toy/scheme.toml", "security:assumptions", "security:another", {"estimate/toy", "judge/toy"}),
        ("paper/claims/toy.csv", "256", "255", {"judge/toy"}),
        ("paper/claims/toy.csv", "256", "256", set()),
    ],
)
def test_an_edit(toy, file, old, new, stale):
    before = planned(toy)
    toy.edit(file, old, new)
    assert rewritten(toy, before, planned(toy)) == stale


def test_another_image(toy):
    assert rewritten(toy, planned(toy, IMAGE="sha256:1"), planned(toy, IMAGE="sha256:2")) == BUILDS | TIMED


def test_another_cpu(toy):
    assert rewritten(toy, planned(toy), planned(toy, NOISEBENCH_HIDE_FEATURES="fpu,fp")) == TIMED

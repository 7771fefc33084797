"""The command and the workflow's rules, on the toy scheme, whose level is its step plus 3."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from harness import CHECKOUT, noisebench

from noisebench.records import Timings

SPACE = """
from noisebench.search.goal import Goal
from noisebench.search.space import Question, Space, ladder

class ToySpace(Space):
    description = "some steps"
    questions = [Question("Which step?", [(Goal(scheme="toy", security=bits), "main") for bits in (10, 99)])]

    def ladders(self):
        return [ladder("step", [3, 5, 7, 9, 15]), ladder("step", [4, 8]), ladder("step", [11])]

SPACE = ToySpace()
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    """Step 7 has an incomplete estimate, `fast` takes no even step, and it is wrong at step 11."""
    root = shutil.copytree(CHECKOUT / "tests" / "spine" / "toy", tmp_path / "my schemes")
    folder = root / "impls" / "toy"
    (folder / "search.py").write_text(SPACE)
    (folder / "scheme.toml").write_text((folder / "scheme.toml").read_text() + 'search = "search:SPACE"\n')
    (folder / "term.h").write_text("#define TERM(i) ((i) * NB_PARAM_STEP + (NB_PARAM_STEP == 11))\n")
    monkeypatch.setenv("NOISEBENCH_PATH", str(root))
    return root


def test_only_complete_and_correct_sets_are_ranked(root):
    done = noisebench("search", "toy", "--security", "10", "--containers", "off", "--json")
    rows = json.loads(done.stdout)
    assert done.returncode == 1, done.stderr
    assert {row["parameters"]["step"]: bool(row["fallback"]) for row in rows} == {8: True, 9: False}
    assert [row["rank"] for row in rows] == [1, 2] and rows[0]["speed"] <= rows[1]["speed"]
    for text in ("Searched some steps", "1 where the estimate is incomplete", "step=11 is not recommended", "only 1"):
        assert text in done.stderr
    assert "Not counted: peek" in done.stderr


def test_a_level_that_nothing_reaches_is_inconclusive(root):
    done = noisebench("search", "toy", "--security", "99")
    assert done.returncode == 3
    assert "the highest level among those estimated is 18.0" in done.stderr


@pytest.mark.exhaustive
def test_the_workflow_answers_a_question_from_its_results(root, tmp_path):
    results = tmp_path / "out" / "searches" / "toy.1"
    command = [sys.executable, "-P", "-m", "snakemake", "searches/toy.1/timings.json", "--cores", "1"]
    command += ["--snakefile", CHECKOUT / "Snakefile", "--config", "papers=toy", "containers=off"]
    command += [f"out={tmp_path / 'out'}", "without=hardware,gpu,leaks"]
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT / "src")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    script = """if True:
        import json, sys
        from pathlib import Path
        from noisebench.evidence import Evidence
        from noisebench.search.part import PART
        evidence = Evidence({}, {}, {}, parts={"search": list(map(Path, sys.argv[1:]))})
        exhibits = [one.model_dump() for one in PART.exhibits(None, evidence)]
        print(json.dumps([exhibits, [*PART.failed_checks(evidence)]]))
    """
    files = [results / "shortlists.json", results / "timings.json"]
    shown = subprocess.check_output([sys.executable, "-P", "-c", script, *files], env=environment)
    (note, table, _), (failure,) = json.loads(shown)
    timed = [one for one in Timings.load(files[1]).measurements if one.parameters.get("step") in (8, 9)]
    fastest = min(timed, key=lambda one: one.time.median).parameters["step"]
    assert f"step={fastest} has {fastest + 3}.0 bits" in note["text"]
    assert "no set was found for 99 bits" in note["text"]
    assert [row[1] for row in table["rows"]] == ["1", "2", "published", "published"]
    assert "step=11" in failure

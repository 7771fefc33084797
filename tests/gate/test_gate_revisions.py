"""`compare` and `baseline` on a user's scheme folder, and on this project."""

import json
import shutil
import subprocess

import pytest
from harness import CHECKOUT, noisebench
from junitparser import JUnitXml

from noisebench.errors import InputError
from noisebench.gate import baseline
from noisebench.gate.revisions import Repository, Tree, find_folder
from noisebench.gate.sitting import Scope

LOOP = "  for (size_t i = 0; i < call->out_size; i++) {\n"
SLOWER = LOOP + "    for (volatile int spin = 0; spin < 8; spin++) {}\n"
RARELY_SLOWER = "  static int calls;\n  for (volatile int spin = ++calls % 20 ? 0 : 9999; spin; spin--) {}\n" + LOOP


class Folder:
    """The toy scheme, below the top of a repository of its own."""

    def __init__(self, parent):
        self.top = parent / "my é repository"
        self.root = self.top / "schemes"
        shutil.copytree(CHECKOUT / "tests/spine/toy/impls", self.root / "impls", ignore=lambda *_: ["__pycache__"])
        self.git("init", "--quiet")
        self.commit()

    def commit(self):
        self.git("add", ".")
        self.git("-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--quiet", "--message=Start")

    def git(self, *words):
        subprocess.run(["git", "-C", self.top, *words], check=True)

    def edit(self, name, old, new):
        path = self.root / "impls/toy" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def state(self):
        files = (path for path in self.top.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    def __call__(self, *words):
        return noisebench(*words, env={"NOISEBENCH_PATH": str(self.root)}, cwd=CHECKOUT)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def verdicts(comparison):
    return {(row["kind"], row["name"]): row["verdict"] for row in comparison["rows"]}


def test_a_slower_working_tree_is_a_finding_and_is_left_untouched(folder, tmp_path):
    folder.edit("ref.c", LOOP, SLOWER)
    folder.edit("fast.c", LOOP, "  /* The same code, on other lines. */\n" + LOOP)
    folder.edit("security.py", "log2_bits_per_unit=3", "log2_bits_per_unit=2")
    folder.git("add", "schemes/impls/toy/security.py")
    before = folder.state()
    done = folder("compare", "HEAD", "--out", tmp_path / "out")
    assert done.returncode == 1, done.stderr
    assert folder.state() == before

    comparison = json.loads((tmp_path / "out/compare.json").read_text())
    found = verdicts(comparison)
    assert found.pop(("time", "toy ref stream")) in ("regressed", "inconclusive")
    assert found == {
        ("output", "toy ref stream"): "ok",
        ("output", "toy fast stream"): "ok",
        ("time", "toy fast stream"): "ok",
        ("instructions", "toy ref stream"): "regressed",
        ("instructions", "toy fast stream"): "ok",
        ("security", "toy"): "changed",
    }
    assert all(len(row["ratios"]) >= 12 for row in comparison["rows"] if row["kind"] == "time")
    assert [row["name"] for row in comparison["rows"] if row["reason"] == "same binary"] == ["toy fast stream"]
    assert "| Security today | toy | 6.000 | 5.000 | bits |" in done.stdout
    junit = JUnitXml.fromfile(str(tmp_path / "out/compare.xml"))
    assert (junit.tests, junit.failures + junit.errors) == (7, 3)


def test_an_output_that_changed_with_its_model_is_flagged_and_one_that_did_not_fails(folder):
    folder.edit("scheme.py", "i * self.p.step %", "(i * self.p.step + 1) %")
    folder.edit("ref.c", "(uint8_t)(i *", "(uint8_t)(1 + i *")
    done = folder("compare", "HEAD", "--without", "time", "--without", "instructions", "--without", "cycles", "--json")
    found = verdicts(json.loads(done.stdout))
    assert (found["output", "toy ref stream"], found["output", "toy fast stream"]) == ("changed", "failed")
    assert (done.returncode, found["time", "all"], found["security", "toy"]) == (1, "skipped", "ok")


def test_the_baseline_gates_on_counts_by_key(folder, tmp_path):
    path, tree = tmp_path / "baseline.json", Tree("the working tree", folder.root, folder.root)
    assert folder("baseline", path, "--renew").returncode == 0
    recorded = json.loads(path.read_text())
    ((key, counts),) = recorded["builds"].items()

    def checked(builds):
        path.write_text(json.dumps(recorded | {"builds": builds}))
        return baseline.check(tree, path, print)

    same = checked({key: counts})
    assert same.exit_code == 0
    assert [row.change.estimate for row in same.rows if row.kind == "instructions"] == [0]
    elsewhere = checked({"neon, gcc 1.0": counts})
    assert (elsewhere.exit_code, [row.verdict for row in elsewhere.rows]) == (3, ["not comparable"])
    folder.edit("fast.c", LOOP, RARELY_SLOWER)
    assert checked({key: counts, "neon, gcc 1.0": counts}).exit_code == 1
    baseline.renew(tree, path, print)
    renewed = json.loads(path.read_text())["builds"]
    assert renewed["neon, gcc 1.0"] == counts != renewed[key]


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="this copy of the project has no git history")
def test_a_revision_of_this_project_answers_with_its_own_code(tmp_path):
    tree = Repository.holding(CHECKOUT).copy("HEAD", tmp_path / "copy", ("ml-kem",))
    before = tree.ask("security_digests")
    with (tree.folder / "estimators/lattice/primal.py").open("a") as source:
        source.write("# changed\n")
    assert list(before) == ["ml-kem"]
    assert tree.ask("security_digests") != before


def test_bad_input_is_named(folder, tmp_path):
    repository = Repository.holding(find_folder(folder.root / "impls/toy"))
    for revision in ("no-such-branch", "--all", "^HEAD", "HEAD..HEAD", "HEAD:schemes", ""):
        with pytest.raises(InputError, match="is no revision"):
            repository.commit(revision)
    with pytest.raises(InputError, match="no impls"):
        find_folder(tmp_path)
    with pytest.raises(InputError, match="Did you mean fast"):
        Scope(impls=["fats"]).check([repository.copy("HEAD", tmp_path / "copy")])


@pytest.mark.exhaustive
def test_a_core_that_takes_more_cycles_is_a_finding(folder, tmp_path):
    shutil.copytree(CHECKOUT / "tests/hardware/example/hardware", folder.root / "hardware")
    folder.edit("scheme.toml", "operations =", 'cores = ["summer"]\noperations =')
    folder.commit()
    assert folder("baseline", tmp_path / "baseline.json", "--renew").returncode == 0
    folder.edit("../../hardware/summer/core.py", '"DELAY": 12', '"DELAY": 15')
    compared = json.loads(folder("compare", "HEAD", "--without", "time", "--without", "instructions", "--json").stdout)
    checked = json.loads(folder("baseline", tmp_path / "baseline.json", "--json").stdout)
    assert verdicts(compared)["area", "summer slow xc7 ff"] == "ok"
    assert verdicts(compared)["cycles", "summer slow sum"] == "regressed"
    assert verdicts(checked)["cycles", "summer slow sum"] == "regressed"

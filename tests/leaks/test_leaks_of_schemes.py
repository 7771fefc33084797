import json
import shutil
from types import SimpleNamespace

import pytest
from harness import CHECKOUT, driver, noisebench

from noisebench import catalog, layout
from noisebench.build import Compiler, driver_recipe
from noisebench.cases import case, choose
from noisebench.errors import Failure
from noisebench.evidence import Evidence
from noisebench.leaks.part import PART, LeaksJob
from noisebench.leaks.probe import ENVIRONMENT, probe_recipe
from noisebench.leaks.secrets import Exercise
from noisebench.plan import Plan, Settings
from noisebench.provenance import this_machine
from noisebench.sandbox import Sandbox
from noisebench.standard import standard_tables

ONE_BUILD = ["--isa", "portable", "--compiler", "gcc", "-O3", "--seconds", "0.05", "--containers", "off"]


def test_firekites_paper_method_leaks_and_fast_does_not(check):
    paper = check("firekite", ["stream"], impl="paper", isa="avx2")
    assert {("branch", "next_row"), ("address", "noise_scatter_decode")} <= {
        (one.kind, one.function) for one in paper.findings
    }
    assert check("firekite", isa="avx2").verdict == "no leak found"


def test_springs_rejection_is_flagged_and_hides_no_other_leak(check):
    fast = check("spring-rs", isa="avx2")
    assert fast.verdict == "declared leak" and any("symbols_vector.c" in one.source for one in fast.findings)
    paper = check("spring-rs", ["stream"], impl="paper", isa="avx2")
    assert paper.verdict == "leak found"
    assert {one.function for one in paper.findings if not one.declared} == {"power"}


@pytest.mark.parametrize("scheme, public", [("ml-kem", "rho"), ("spring-crt", "valid"), ("ringlpn-commit", "cap")])
def test_what_is_public_by_design_is_listed_and_not_flagged(check, scheme, public):
    result = check(scheme, isa="avx2")
    assert result.verdict == "no leak found" and any(public in one.what for one in result.marks)


def test_only_the_secret_parts_of_a_key_are_marked():
    manifest = catalog.manifest("ml-kem")
    exercise = Exercise(manifest, manifest.parameters(), "decaps")
    dk, c = exercise.masks(exercise.script[0])
    assert dk == b"\xff" * 1152 + bytes(1184 + 32) + b"\xff" * 32 and not any(c)  # FIPS 203, Algorithm 16


def test_the_command_says_no_leak_found_and_exits_with_1_on_a_leak():
    clean = noisebench("leaks", "planted", *ONE_BUILD, "--operation", "divide")
    assert clean.returncode == 0 and "fast: no leak found" in clean.stdout and "safe" not in clean.stdout
    assert "Taken as public: the second byte" in clean.stdout
    leaky = noisebench("leaks", "planted", *ONE_BUILD, "--operation", "lookup", "--json")
    (build,) = json.loads(leaky.stdout)["checks"]
    assert (leaky.returncode, build["verdict"], build["isa"]) == (1, "leak found", "portable")


def test_a_scheme_with_no_secret_is_not_passed():
    done = noisebench("leaks", "toy", *ONE_BUILD, env={"NOISEBENCH_PATH": str(CHECKOUT / "tests/spine/toy")})
    assert done.returncode == 3 and "nothing to check" in done.stderr and not done.stdout


@pytest.mark.parametrize("secret, complaint", [("Secret(2)", "of the 2 inputs"), ("Secret(0, 32)", "none of the 32")])
def test_a_wrong_secret_is_refused(planted, tmp_path, secret, complaint):
    shutil.copytree(planted, tmp_path / "mine")
    code = f"from noisebench.leaks.secrets import Secret\n\ndef secrets(p, call):\n    return [{secret}]\n"
    (tmp_path / "mine/impls/planted/leaks.py").write_text(code)
    done = noisebench("leaks", "planted", *ONE_BUILD, env={"NOISEBENCH_PATH": str(tmp_path / "mine")})
    assert done.returncode == 2 and "leaks.py" in done.stderr and complaint in done.stderr


def test_quick_effort_checks_the_timed_builds_and_full_effort_the_matrix():
    def planned(effort):
        plan = Plan(
            Settings(papers=["firekite"], effort=effort, containers="off", without=["hardware", "gpu", "search"])
        )
        return plan, [one.recipe for one in plan.jobs[layout.job("leaks", "firekite")][0].choices if one.recipe]

    plan, quick = planned("quick")
    timed = plan.jobs[layout.job("measure", "firekite", "firekite.main")][0].choices
    assert {one.name for one in quick} == {one.recipe.name for one in timed if one.case.scheme == "firekite"}
    plan, full = planned("full")
    fast = [one for one in full if one.impl == "fast"]
    assert len({one.name for one in fast}) == len(fast) == 6 * len({one.isa for one in fast})
    assert [one for one in full if one not in fast] == [one for one in quick if one.impl != "fast"]
    assert all(plan.jobs[layout.job("build", one.name)][0].recipe == one for one in full)


def test_an_undeclared_leak_fails_the_run(tmp_path, monkeypatch):
    choice = choose(case("planted", "fast", "lookup", isa="portable"))
    (tmp_path / "builds").mkdir()
    for recipe in (choice.recipe, probe_recipe(), driver_recipe(Compiler())):
        (tmp_path / layout.build_folder(recipe.name)).symlink_to(driver().locate(recipe))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(catalog.manifest("planted").__dict__, "operations", ["lookup"])
    sandboxes = {"sandbox": Sandbox.prepare(), "tools": Sandbox.prepare(environment=ENVIRONMENT)}
    job = LeaksJob(
        source_digest="", scheme="planted", effort="quick", choices=[choice], machine=this_machine(), **sandboxes
    )
    elsewhere = job.model_copy(update={"machine": job.machine.model_copy(update={"features": []})})
    with pytest.raises(Failure, match="planned for another CPU"):
        elsewhere.run(tmp_path / "none.json")
    job.run(output := tmp_path / "planted.json")
    evidence = Evidence({}, {}, {}, parts={"leaks": [output]})
    (complaint,) = PART.failed_checks(evidence)
    assert "address in lookup" in complaint and "gcc -O3" in complaint

    paper = SimpleNamespace(schemes=[catalog.manifest("planted")])
    (builds,) = PART.exhibits(paper, evidence)
    assert builds.rows == [["fast", "portable", "gcc -O3", "tracking only", "leak found", "address in lookup"]]
    for files, cell in ([output], "leak found"), ([], "not checked"):
        assert next(standard_tables(paper, {"planted.main": None}, files)).rows[0][-1] == cell

"""The kernels in the form that a GPU gets: run by PoCL and by oclgrind, and compiled by NVRTC."""

import json
import re
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from harness import GCC, driver, execute

from noisebench import catalog
from noisebench.gpu.batches import AWKWARD, digest
from noisebench.gpu.host import make_task, tool_variables
from noisebench.gpu.task import Task, stored_task
from noisebench.impls.ringlpn_commit.parameters import CommitmentParameters
from noisebench.sandbox import Sandbox
from noisebench.scheme import Call

SCHEMES = [name for name, manifest in catalog.schemes().items() if manifest.gpu]
ODD_FIELD = {"n": 384, "beta": 5, "lambda": 1}  # three lanes, and half a last row of noise
SMALL_FIELD = {"n": 256, "beta": 3, "lambda": 1}
needs_oclgrind = pytest.mark.skipif(not shutil.which("oclgrind"), reason="oclgrind is not installed")


def stored(scheme):
    return Task(**json.loads(stored_task(catalog.manifest(scheme)).read_text()))


def task_for(scheme, parameters, *impls, operations=()):
    manifest = catalog.manifest(scheme)
    return make_task(manifest, manifest.parameters(parameters), driver(), impls, operations)


def short_stream(parameters, size):
    """Firekite's task with less keystream from each nonce."""
    p = catalog.manifest("firekite").parameters(parameters)
    task = Task("firekite", p.values(), p.derived() | {"stream_bytes": size})

    def reference(calls):
        script = [Call(name, *inputs, output=output) for name, inputs, output in calls]
        return execute("firekite", "ref", "portable", GCC, parameters, script)

    return replace(task, expected={one.name: list(map(digest, one.expected(reference))) for one in task.kernels()})


def as_gpu(mode, tasks, *, under=(), **request):
    sandbox = Sandbox.prepare(environment="cuda" if mode == "nvrtc" else "opencl")
    command = [*under, sandbox.prefix / "bin" / "python", "-P", Path(__file__).parent / "as_gpu.py", mode]
    request = {"tasks": list(map(asdict, tasks)), "batches": AWKWARD, "pick": 0} | request
    done = sandbox.run(command, json.dumps(request), variables=tool_variables(sandbox))
    assert done.returncode == 0, done.stderr
    outcomes = json.loads(done.stdout)
    assert len(outcomes) == sum(len(task.expected) for task in tasks)
    return outcomes, done.stderr


def under_oclgrind(tasks, **request):
    """It exits with 0 whatever it finds, so its messages are the answer."""
    command = [shutil.which("oclgrind"), "--data-races", "--uniform-writes", "--local-mem-size", "262144"]
    command += ["--build-options", "-cl-opt-disable"]  # it cannot run the funnel shifts that its optimiser makes
    return as_gpu("opencl", tasks, under=command, smallest=True, **request)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_stored_answers_are_those_of_ref(scheme):
    """scripts/update_gpu_answers.py renews them."""
    assert stored(scheme) == task_for(scheme, {})


def test_verification_is_checked_on_both_sides_of_the_cap():
    accepted, rejected = (digest(answer.to_bytes(4, "little")) for answer in (1, 0))
    assert stored("ringlpn-commit").expected["fast verify"] == [accepted, rejected] * 6 + [accepted]


def test_the_main_sets_equal_ref():
    commitment = stored("ringlpn-commit")
    ours = {name: commitment.expected[name] for name in ("fast-chacha20 commit", "fast verify")}
    outcomes, _ = as_gpu("opencl", [replace(commitment, expected=ours), stored("firekite")])
    assert {outcome for _, outcome in outcomes} == {"ok"}


@pytest.mark.exhaustive
@pytest.mark.parametrize("pick", [0, 1, -1])
@pytest.mark.parametrize(
    ("scheme", "parameters"),
    [
        ("ringlpn-commit", {}),
        ("ringlpn-commit", {"n": 128, "beta": 30}),
        ("firekite", {"set": "80-n1024"}),
        ("firekite", {"set": "128-n65536"}),
        ("firekite", {"m": 173, "n": 256, "k": 9}),
    ],
)
def test_more_sets_and_tunings_equal_ref(scheme, parameters, pick):
    outcomes, _ = as_gpu("opencl", [task_for(scheme, parameters)], pick=pick)
    assert {outcome for _, outcome in outcomes} == {"ok"}


def test_awkward_sets_equal_ref_in_little_local_memory(monkeypatch):
    """16 KiB forces the narrow window. Firekite's block is 11 bits here, so a word of output spans several rounds."""
    usual = task_for("ringlpn-commit", ODD_FIELD, "fast-chacha20")
    monkeypatch.setattr(CommitmentParameters, "max_weight", property(lambda p: round(p.tau * p.length)))
    often_redrawn = task_for("ringlpn-commit", ODD_FIELD, "fast-chacha20")
    assert often_redrawn.expected != usual.expected
    tasks = [often_redrawn, short_stream({"m": 173, "n": 256, "k": 9}, 64)]
    outcomes, _ = as_gpu("opencl", tasks, smallest=True, limits={"local_memory": 16 << 10})
    assert {outcome for _, outcome in outcomes} == {"ok"}


@needs_oclgrind
def test_oclgrind_finds_no_race_and_no_bad_access():
    tasks = [
        task_for("ringlpn-commit", SMALL_FIELD),
        short_stream({"m": 40, "n": 256, "k": 20}, 32),
    ]
    outcomes, messages = under_oclgrind(tasks, batches=[[2, 2]], limits={"local_memory": 33 << 10})
    assert {outcome for _, outcome in outcomes} == {"ok"}
    assert not messages


@needs_oclgrind
@pytest.mark.parametrize(("impl", "units"), [("fast", 0), ("paper", 1)])
def test_oclgrind_finds_no_race_when_a_group_takes_a_second_turn(impl, units):
    """With these units, ours has one group of 32 teams, and the paper's has 32 groups."""
    task = task_for("ringlpn-commit", SMALL_FIELD, impl, operations=["multiply"])
    outcomes, messages = under_oclgrind([task], batches=[[33, 33]], limits={"local_memory": 8 << 10, "units": units})
    assert {outcome for _, outcome in outcomes} == {"ok"}
    assert not messages


@needs_oclgrind
def test_oclgrind_finds_a_missing_barrier():
    task = task_for("ringlpn-commit", SMALL_FIELD, "paper")
    _, messages = under_oclgrind([task], batches=[[1, 1]], edit=["= total;\n    }\n    BARRIER();", "= total;\n    }"])
    assert "data race" in messages


@pytest.mark.parametrize(
    ("edit", "message"),
    [(["sum ^= upper << taps[i] |", "sum ^= "], "differs from the CPU's ref"), (["ulong total", "ulon total"], "ulon")],
)
@needs_oclgrind
def test_a_broken_kernel_is_refused_with_the_cause(edit, message):
    task = task_for("ringlpn-commit", SMALL_FIELD, "paper")
    [(_, outcome)], _ = under_oclgrind([task], edit=edit)
    assert message in outcome


def test_the_cuda_form_compiles_for_sm_90():
    outcomes, _ = as_gpu("nvrtc", list(map(stored, SCHEMES)))
    for name, outcome in outcomes:
        assert outcome["built"] and "warning" not in outcome["log"], outcome["log"]
        assert all(f"Compiling entry function '{entry}' for 'sm_90'" in outcome["log"] for entry in outcome["entries"])
        frames = re.findall(r"(\d+) bytes stack frame", outcome["log"])
        assert max(map(int, frames)) <= 32, f"{name} keeps an array outside its registers"

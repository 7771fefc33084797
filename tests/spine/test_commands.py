import json
import subprocess
import sys

import pytest
from harness import CHECKOUT, noisebench

from noisebench import machine
from noisebench.cases import case, choose

BENCH_FIELDS = "scheme parameters impl isa operation unit median low high clock vs_chacha20 vs_aes"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("bench firekyte", "Did you mean firekite?"),
        ("bench firekite n=4000", "n must be a power of two"),
        ("bench firekite k=400", "no output bits are left"),
        ("bench firekite matrx=ring", "Did you mean matrix?"),
        ("bench firekite n", "write name=value"),
        ("bench firekite --impl fsat", "Did you mean fast?"),
        ("bench firekite --impl fast --threads 2", "one thread only"),
        ("bench firekite m=4096 n=2^18 k=1 --device opencl", "above the limit of 2^36"),
        ("stream firekite --bytes lots", "--bytes"),
        ("run firekite --input absent.json", "absent.json: No such file"),
        ("reproduce firekyte", "Did you mean firekite?"),
        ("reproduce firekite --profile cloud", "unknown profile"),
        ("reproduce firekite --out /dev/null/x", "cannot make the folder"),
        ("explain firekite.t1.n1024.alfa", "Did you mean firekite.t1.n1024.alpha?"),
        ("report absent", "holds no results"),
    ],
)
def test_bad_input(words, message, tmp_path):
    done = noisebench(*words.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_fault_that_planning_finds_is_named_and_nothing_runs(toy):
    toy.edit("impls/toy/scheme.toml", "security:", "absent:")
    done = toy.reproduce()
    assert done.returncode == 2 and "there is no absent.py" in done.stderr
    assert not (toy.out / ".snakemake").exists()


def test_list_loads_no_heavy_library():
    done = noisebench("list", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "firekite" in [paper["name"] for paper in json.loads(done.stdout)["papers"]]
    assert "typer" in done.stderr and not any(name in done.stderr for name in ("numpy", "pandas", "snakemake"))


def test_doctor_says_what_is_missing_and_installs_nothing(tmp_path):
    done = noisebench("doctor", "--json", env={"NOISEBENCH_CACHE": str(tmp_path), "PATH": ""})
    status = {row["part"]: row["status"] for row in json.loads(done.stdout)}
    assert (status["tools"], status["docker"], status["firekite"]) == ("on first use", "missing", "ok")
    assert not list(tmp_path.iterdir())


def test_a_cache_path_with_a_space_is_refused(tmp_path):
    command, environment = [sys.executable, CHECKOUT / "noisebench", "list"], {"NOISEBENCH_CACHE": f"{tmp_path}/a b"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "has a space" in done.stderr


def test_explain_works_a_formula_out_with_no_results(tmp_path):
    explained = json.loads(noisebench("explain", "firekite.t2.n4096.alpha", "--json", cwd=tmp_path).stdout)
    assert (explained["ours"], explained["verdict"]) == ("0.744", "reproduced") and "3048/4096" in explained["reason"]


def test_bench_with_no_engine_runs_on_the_host_and_says_so(toy):
    rows = json.loads(toy("bench", "toy", "--json", env={"PATH": ""}).stdout)
    assert [(row["impl"], row["environment"]) for row in rows] == [("ref", "host"), ("fast", "host")]
    for row in rows:
        assert set(BENCH_FIELDS.split()) <= set(row) and 0 < row["low"] <= row["median"] <= row["high"]
        assert (row["clock"], row["unit"]) in [("perf", "cycles/byte"), ("tsc", "ticks/byte"), ("monotonic", "ns/byte")]
    done = toy("bench", "toy", "--containers", "docker", env={"PATH": ""})
    assert done.returncode == 3 and "docker is not installed" in done.stderr


def test_a_missing_feature_is_named_and_the_portable_build_runs(toy):
    words, older = (
        ["bench", "toy", "--impl", "fast", "--containers", "off", "--json"],
        {"NOISEBENCH_HIDE_FEATURES": "avx2"},
    )
    done = toy(*words, "--isa", "avx2", env=older)
    assert done.returncode == 3 and json.loads(done.stdout) == []
    assert ("lacks avx2" if machine.architecture() == "x86_64" else "needs an x86_64 CPU") in done.stderr
    assert json.loads(toy(*words, env=older).stdout)[0]["isa"] == "portable"


def test_a_fall_back_shows_in_the_result(toy):
    (row,) = json.loads(toy("bench", "toy", "step=4", "--impl", "fast", "--containers", "off", "--json").stdout)
    assert row["built_from"] == "ref" and "odd steps only" in row["fallback"]


def test_a_crash_fails_that_implementation_only(toy):
    toy.edit("impls/toy/fast.c", "(void)state;", "(void)state;\n  abort();")
    done = toy("bench", "toy", "--containers", "off", "--json")
    assert done.returncode == 1 and "Aborted" in done.stderr
    assert [row["impl"] for row in json.loads(done.stdout)] == ["ref"]
    assert toy("run", "toy", "--input", "-", input='{"bytes": 1}').returncode == 1


def test_an_operation_that_no_check_covers_is_not_timed(toy):
    toy.edit("impls/toy/scheme.py", "yield [Call.stream(300)]", "yield []")
    done = toy("bench", "toy", "--containers", "off")
    assert done.returncode == 1 and "no check compares stream" in done.stderr


def test_more_threads_than_cores_is_skipped():
    cores = len(machine.usable_cpus())
    choice = choose(case("firekite", "paper", threads=cores + 1))
    assert choice.recipe is None and choice.skipped == f"needs {cores + 1} cores, and this machine has {cores}"


def test_run_takes_parameters_from_the_file_unless_contradicted(toy):
    fields = '{"step": 5, "bytes": 3}'
    assert json.loads(toy("run", "toy", "--input", "-", input=fields).stdout)["output"] == "00050a"
    done = toy("run", "toy", "step=7", "--input", "-", input=fields)
    assert done.returncode == 2 and "the command line says 7" in done.stderr
    for value, message in [("null", "'step': is null"), ("NaN", "'nan' is not a whole number")]:
        assert message in toy("run", "toy", "--input", "-", input=fields.replace("5", value)).stderr


def test_stream_is_seeded_exact_and_ends_quietly_on_a_closed_pipe():
    def stream(*words):
        return noisebench("stream", "firekite", "--bytes", "40001", *words, text=False).stdout

    first = stream("--seed", "1")
    assert len(first) == 40001 and first == stream("--seed", "1", "--impl", "ref") != stream("--seed", "2")
    pipeline = f"set -o pipefail; '{sys.executable}' -P -m noisebench stream firekite --bytes 2^50 | head -c 9 | wc -c"
    done = subprocess.run(["bash", "-c", pipeline], capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, "9", "")


def test_estimate_converts_units_and_leaves_out_what_is_conditional(toy):
    found = json.loads(toy("estimate", "toy", "step=2^5", "--json").stdout)
    assert (found["security"], found["complete"], found["cheapest"]) == (35, True, "guess")
    done = toy("estimate", "toy", "step=7")
    assert done.returncode == 3 and "10.0 bits" in done.stdout and "INCOMPLETE" in done.stdout


def test_an_attack_that_succeeds_on_its_control_is_a_finding(toy):
    assert json.loads(toy("attack", "toy-guess", "--seed", "4", "--json").stdout)["success"]
    assert toy("attack", "toy-guess", "--control").returncode == 0
    assert toy("attack", "toy-guess", "--keystream", "file").returncode == 2
    toy.edit("estimators/toy/guess.py", "secret = -1", "secret = 0")
    assert toy("attack", "toy-guess", "--control").returncode == 1

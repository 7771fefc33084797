"""From the commands to the report: the bare host's command, its records, Table 1's verdicts and `bench --device`."""

import json
import shutil

import pytest
from harness import noisebench

from noisebench import catalog, layout
from noisebench.chapter import Chapter
from noisebench.claims import read_claims
from noisebench.errors import InputError
from noisebench.evidence import Evidence
from noisebench.exhibits import number
from noisebench.gpu import HOSTS, host
from noisebench.gpu.exhibits import exhibits, gains
from noisebench.gpu.imported import host_records, with_host_records
from noisebench.gpu.part import IMPORTED, PART, ImportJob
from noisebench.gpu.records import GpuTimings
from noisebench.gpu.task import Task
from noisebench.options import Containers
from noisebench.sandbox import Sandbox, why_no_engine

PAPER = catalog.paper("ringlpn_commit")
without_nvidia = pytest.mark.skipif(host.NVIDIA.exists(), reason="this machine has an NVIDIA driver")


def bare(backend, *words, **variables):
    """The tool environments have NumPy, pyopencl or CuPy, and none of noisebench's other packages."""
    sandbox = Sandbox.prepare(environment=backend)
    assert not list(sandbox.prefix.glob("lib/python*/site-packages/pydantic"))
    return sandbox.run(
        ["python", "-P", "-m", "noisebench.gpu", *words], variables=host.tool_variables(sandbox) | variables
    )


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare host")
    done = bare("opencl", "--effort", "least", "--out", folder, NOISEBENCH_OPENCL_DEVICE="cpu-")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("a CPU") == 2
    return folder


@pytest.fixture
def record(out):
    return next(one for one in host_records(out).values() if one.scheme == "ringlpn-commit")


def as_a_gpu(record, nanoseconds):
    """A made-up record: every launch takes the same time, on a device of 10 units of 64 lanes at 1 GHz."""
    content = record.model_dump(mode="json")
    content["device"] |= {"name": "Made-up", "kind": "gpu", "units": 10, "clock_mhz": 1000}
    content["device"] |= {"cores_per_unit": 128, "integer_lanes": 64}
    for one in content["measurements"]:
        one["kernel_ns"] = [nanoseconds] * len(one["kernel_ns"])
    return GpuTimings.model_validate(content)


def rates(tmp_path, *records):
    paths = [tmp_path / f"{index}.json" for index in range(len(records))]
    for path, one in zip(paths, records, strict=True):
        one.save(path)
    claims = read_claims(PAPER.claims_file)
    evidence = Evidence({}, {}, claims, parts={"gpu": paths})
    return {one.name: PAPER.study.rules.verdict(one, evidence) for one in claims.values() if one.name.endswith(".rate")}


def test_a_bare_host_checks_and_times_every_kernel(out):
    records = host_records(out).values()
    assert {one.scheme for one in records} == {"firekite", "ringlpn-commit"}
    for one in records:
        p = catalog.manifest(one.scheme).parameters()
        assert set(one.largest) == {kernel.name for kernel in Task(one.scheme, p.values(), p.derived()).kernels()}
        assert not one.problems("skipped", "failed")
        assert "pyopencl" in one.provenance.tools and one.device.kind == "cpu"
        assert all(min(case.upload_ns + case.kernel_ns + case.download_ns) > 0 for case in one.timed)


def test_a_cpu_figure_is_never_given_as_a_gpus(tmp_path, record):
    verdicts = rates(tmp_path, record)
    assert [one.verdict for one in verdicts.values()] == ["context"] * 6
    for name, one in verdicts.items():
        assert bool(one.ours) == name.startswith("t1.i7") and "(a CPU)" in one.reason
    shown = list(exhibits(PAPER, record, "x"))
    assert {one.name for one in shown if one.kind != "note"} >= {"x-table1", "x-speed", "x-time", "x-batch"}
    assert all("CPU figure" in one.text if one.kind == "note" else "on a CPU" in one.label for one in shown)
    assert record.integer_share(record.largest["fast multiply"]) is None


def test_a_gpus_record_stands_beside_the_gpus_rows(tmp_path, record):
    gpu = as_a_gpu(record, 2000)
    verdicts = rates(tmp_path, record, gpu)
    assert verdicts["t1.hd7950.field.rate"].ours == verdicts["t1.quadro.matvec.rate"].ours == number(5e5)
    assert "Made-up" not in verdicts["t1.i7.field.rate"].reason

    table = next(one for one in exhibits(PAPER, gpu, "x") if one.kind == "table" and one.name == "x-table1")
    assert table.rows[-1][:5] == ["Field", pytest.approx(5e5), 2000, 272, 2000 * 272 / 1280]
    one = gpu.largest["fast multiply"]
    assert gpu.integer_share(one) == pytest.approx(one.batch * one.integer_operations / (2000 * 640))


def test_the_gain_is_over_the_fastest_published_kernel(record):
    gpu = as_a_gpu(record, 9000)
    for name, nanoseconds in (("fast multiply", 1000), ("paper-uncoalesced multiply", 4000)):
        gpu.largest[name].kernel_ns = [nanoseconds] * len(gpu.largest[name].kernel_ns)
    ((_, best, gain),) = gains(gpu)
    assert (best.impl, gain.median) == ("paper-uncoalesced", 4)


def test_with_no_device_the_rows_are_skipped_with_the_cause(tmp_path):
    nothing = host.not_run("opencl", Task("ringlpn-commit", {}, {}), None, "no OpenCL device")
    verdict = rates(tmp_path, nothing)["t1.quadro.field.rate"]
    assert verdict.verdict == "skipped" and "no OpenCL device" in verdict.reason
    assert [one.label for one in exhibits(PAPER, nothing, "x")] == ["Skipped"]


def empty_chapter():
    lists = dict.fromkeys(["verdicts", "exhibits", "sittings", "failed_checks", "standings", "security"], ())
    titles = dict.fromkeys(["title", "short_title", "authors", "commit"], "-")
    return Chapter(paper=PAPER.name, effort="quick", lattice_estimator=False, **lists, **titles)


def test_a_hosts_failed_check_and_changed_sources_show(tmp_path, record):
    record.measurements[0].status, record.measurements[0].reason, record.source_digest = "failed", "differs", "other"
    record.save(tmp_path / HOSTS / "one.json")
    chapter = with_host_records(tmp_path, empty_chapter())
    assert len(chapter.failed_checks) == 1 and chapter.failed_checks[0].endswith("differs")
    assert any("have changed since" in one.caption for one in chapter.exhibits if one.kind == "table")


def test_report_takes_in_a_hosts_records(tmp_path, out, record):
    shutil.copytree(out / HOSTS, tmp_path / HOSTS)
    empty_chapter().save(tmp_path / layout.chapter(PAPER.name))
    done = noisebench("report", tmp_path)
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "report.html").read_text()
    assert "Table 1 on this device" in page and record.provenance.recorded[:16].replace("T", " ") in page
    assert list((tmp_path / "figures").glob("ringlpn_commit-gpu-host*-batch.pdf"))


@pytest.mark.parametrize(
    ("field", "value"), [("kernel_ns", [-1.0]), ("kernel_ns", []), ("work", 0), ("status", "fine"), ("batch", None)]
)
def test_a_damaged_record_is_bad_input(tmp_path, record, field, value):
    content = record.model_dump(mode="json")
    content["measurements"][-1][field] = value
    (tmp_path / HOSTS).mkdir()
    (tmp_path / HOSTS / "cut.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=r"cut\.json: damaged: field measurements\.\d+"):
        host_records(tmp_path)


@pytest.mark.parametrize(
    ("backend", "words", "variables", "cause"),
    [
        ("opencl", [], {"NOISEBENCH_OPENCL_DEVICE": "abacus"}, "no OpenCL device has 'abacus'"),
        ("opencl", ["--device", "cuda"], {}, "needs the Python package cupy"),
        pytest.param("cuda", [], {}, "no CUDA device: cudaError", marks=without_nvidia),
    ],
)
def test_a_bare_host_without_the_device_says_why(tmp_path, backend, words, variables, cause):
    done = bare(backend, *words, "--out", tmp_path, **variables)
    assert done.returncode == 3 and cause in done.stderr and "Traceback" not in done.stderr
    assert not host_records(tmp_path)


@pytest.mark.parametrize("containers", ["off", pytest.param("docker", marks=pytest.mark.exhaustive)])
def test_bench(containers):
    if containers == "docker" and (obstacle := why_no_engine()):
        pytest.skip(obstacle)
    words = ["--operation", "verify", "--batch", 53, "--containers", containers, "--json"]
    done = noisebench("bench", "ringlpn-commit", "--device", "opencl", *words, env={"NOISEBENCH_OPENCL_DEVICE": "cpu-"})
    assert done.returncode == 0, done.stderr
    (one,) = json.loads(done.stdout)
    assert one["low"] <= one["median"] == pytest.approx(one["kernel_ns"] / 53) and one["median"] <= one["high"]
    assert min(one["vs_chacha20"], one["vs_aes"]) > 0 and one["parameters"]["beta"] == 19
    assert [one[name] for name in ("impl", "isa", "unit", "device_kind")] == ["fast", "opencl", "ns/op", "cpu"]
    assert bool(one["image"]) == (containers == "docker")


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["kyber", "--device", "opencl"], 2, "kyber has no GPU kernels"),
        (["firekite", "--device", "opencl", "--impl", "fats"], 2, "Did you mean fast?"),
        (["firekite", "--device", "opencl", "--threads", 2], 2, "not for --device"),
        (["firekite", "--batch", 2], 2, "--batch needs --device"),
        (["ringlpn-commit", "n=200", "--device", "opencl"], 3, "n must be a multiple of 128"),
        pytest.param(["firekite", "--device", "cuda"], 3, "no CUDA device", marks=without_nvidia),
    ],
)
def test_bench_says_why_it_cannot(words, code, message):
    done = noisebench("bench", *words, "--containers", "off")
    assert done.returncode == code and message in done.stderr and "Traceback" not in done.stderr


def test_figures_for_one_set():
    manifest = catalog.manifest("firekite")
    found = host.figures(manifest, manifest.parameters({"matrix": "random"}), "opencl", Containers.OFF)
    assert not found.largest and "must be the ring's" in found.problems("skipped")[0]


def test_a_container_is_given_the_gpu_only_if_there_is_a_driver(tmp_path, monkeypatch):
    sandbox = host.DeviceSandbox(prefix=tmp_path, image="image")
    monkeypatch.setattr(host, "NVIDIA", tmp_path / "driver")
    assert "--gpus" not in sandbox._wrapped(["python"], [], [], {}) and host.backends() == ["opencl"]
    assert [status for _, status, _ in host.doctor_rows()][1] == "missing"
    host.NVIDIA.touch()
    assert sandbox._wrapped(["python"], [], [], {})[:4] == ["docker", "run", "--gpus", "all"]
    assert host.backends() == ["opencl", "cuda"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("n", [128, 384, 512, 2048, 4096])
def test_figures_for_other_fields(n):
    manifest = catalog.manifest("ringlpn-commit")
    found = host.figures(manifest, manifest.parameters({"n": n, "beta": 13}), "opencl", Containers.OFF)
    assert set(found.largest) == {"fast commit", "fast verify"}, found.problems("skipped", "failed")


def test_the_part_shows_its_own_records_once(tmp_path, record):
    record.measurements[0].status, record.measurements[0].reason = "failed", "differs"
    record.save(own := tmp_path / "own.json")
    ImportJob(source_digest="", source=own).run(imported := tmp_path / f"{IMPORTED}0.json")
    evidence = Evidence({}, {}, {}, parts={"gpu": [own, imported]})
    names = [one.name for one in PART.exhibits(PAPER, evidence) if one.kind != "note"]
    assert names.count("ringlpn-commit-opencl-table1") == 1 and len(PART.failed_checks(evidence)) == 1
    assert GpuTimings.load(imported) == record

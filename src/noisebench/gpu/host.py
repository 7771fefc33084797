"""Asks the CPU's `ref` for a task's answers, and runs the task in its tool environment, with the device passed on."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from noisebench import catalog, provision
from noisebench.build import Compiler, implementation_recipe
from noisebench.catalog import Manifest
from noisebench.driver import Driver
from noisebench.errors import unknown
from noisebench.files import (
    PACKAGE,
    ROOT,
    cache_folder,
    make_folder,
    timing_alone,
    write_if_changed,
)
from noisebench.gpu.batches import digest
from noisebench.gpu.records import GpuTimings
from noisebench.gpu.task import Task, main_operations, source_digest
from noisebench.options import Containers
from noisebench.parameters import Parameters
from noisebench.provenance import provenance
from noisebench.sandbox import Sandbox
from noisebench.scheme import Call

NVIDIA = Path("/dev/nvidiactl")
HOST_DRIVERS = Path("/etc/OpenCL/vendors")
# Where NVIDIA's container toolkit puts the host's driver.
NVIDIA_LIBRARIES = ("/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib")
PASSED_ON = ("NOISEBENCH_OPENCL_DEVICE", "CUDA_VISIBLE_DEVICES")
DOCKER_REFUSED = 125


class DeviceSandbox(Sandbox):
    def _wrapped(
        self, command: Sequence[str | Path], reads: Iterable[Path], writes: Iterable[Path], variables: Mapping[str, str]
    ) -> list[str]:
        if not (self.image and NVIDIA.exists()):
            return super()._wrapped(command, reads, writes, variables)
        libraries = os.pathsep.join([str(self.prefix / "lib"), "/lib", *NVIDIA_LIBRARIES])
        docker, run, *rest = super()._wrapped(command, reads, writes, {**variables, "LD_LIBRARY_PATH": libraries})
        return [docker, run, "--gpus", "all", *rest]


def backends() -> list[str]:
    """Those that `reproduce` uses here."""
    return ["opencl", "cuda"] if NVIDIA.exists() else ["opencl"]


def _host_drivers() -> list[Path]:
    return sorted(HOST_DRIVERS.glob("*.icd"))


def hardware() -> list[str]:
    """What a GPU timing depends on besides the CPU, as far as it shows without a driver being loaded."""
    cards = sorted(Path("/sys/class/drm").glob("renderD*/device/device"))
    nvidia = [
        *Path("/proc/driver/nvidia").glob("version"),
        *sorted(Path("/proc/driver/nvidia").glob("gpus/*/information")),
    ]
    first_lines = [path.read_text().partition("\n")[0] for path in [*nvidia, *cards, *_host_drivers()]]
    return first_lines + [f"{name}={os.environ[name]}" for name in PASSED_ON if name in os.environ]


def doctor_rows() -> Iterator[tuple[str, str, str]]:
    """(part, status, detail). Nothing is installed, and no driver is loaded."""
    drivers = ", ".join(path.stem for path in _host_drivers()) or "none"
    status = "ok" if provision.is_installed("opencl") else "on first use"
    yield "opencl", status, f"PoCL, from conda-forge, makes the CPU a device; the host's own drivers: {drivers}"
    if NVIDIA.exists():
        models = [line.partition(":")[2].strip() for line in hardware() if line.startswith("Model:")]
        yield (
            "cuda",
            "ok" if provision.is_installed("cuda") else "on first use",
            ", ".join(models) or "an NVIDIA driver",
        )
    else:
        yield "cuda", "missing", f"no NVIDIA driver: there is no {NVIDIA}"


def make_task(
    manifest: Manifest, p: Parameters, driver: Driver, impls: Collection[str] = (), operations: Collection[str] = ()
) -> Task:
    """For the kernels that match, or for all of them."""
    task = Task(manifest.name, p.values(), p.derived())
    kernels = task.kernels()
    for field, asked in (("impl", impls), ("operation", operations)):
        known = dict.fromkeys(getattr(kernel, field) for kernel in kernels)
        if strange := [name for name in asked if name not in known]:
            raise unknown(f"{manifest.name} GPU {field}", strange[0], known)
        kernels = [kernel for kernel in kernels if not asked or getattr(kernel, field) in asked]
    recipe = implementation_recipe(manifest, "ref", "portable", p, Compiler())

    def reference(calls: Sequence[tuple[str, Sequence[bytes | int], int]]) -> list[bytes | None]:
        return driver.execute(recipe, [(p, 1, [Call(name, *inputs, output=size) for name, inputs, size in calls])])[0]

    expected = {one.name: [] if one.unsupported() else list(map(digest, one.expected(reference))) for one in kernels}
    return replace(task, expected=expected)


def tool_variables(sandbox: Sandbox) -> dict[str, str]:
    """HOME is where the drivers keep the kernels that they have built."""
    home = make_folder(cache_folder() / "gpu-home" / sandbox.prefix.name)
    drivers = {f"pinned-{path.name}": path for path in (sandbox.prefix / "etc/OpenCL/vendors").glob("pocl*.icd")}
    drivers |= {path.name: path for path in _host_drivers() if "pocl" not in path.name}
    for name, path in drivers.items():  # the loader reads one folder only
        write_if_changed(home / "vendors" / name, path.read_text())
    return {name: os.environ[name] for name in PASSED_ON if name in os.environ} | {
        "HOME": str(home),
        "OCL_ICD_VENDORS": str(home / "vendors"),
        "CUDA_PATH": str(sandbox.prefix),
        "PYTHONPATH": str(PACKAGE.parent),
        "PYTHONPYCACHEPREFIX": str(home / "bytecode"),
        "NOISEBENCH_PATH": catalog.search_path(),
        "OPENBLAS_NUM_THREADS": "1",
    }


def not_run(backend: str, task: Task, sandbox: Sandbox | None, reason: str, *, failed: bool = False) -> GpuTimings:
    fields = {name: getattr(task, name) for name in ("scheme", "parameters", "effort")}
    fields |= {"source_digest": source_digest(catalog.manifest(task.scheme)), "provenance": provenance(sandbox)}
    status = "failed" if failed else "skipped"
    return GpuTimings.model_validate(fields | {"backend": backend, "status": status, "reason": reason})


def run_task(backend: str, task: Task, sandbox: Sandbox) -> GpuTimings:
    """Whatever stops it, the answer is a record that says so."""
    variables = tool_variables(sandbox)
    with timing_alone():
        done = DeviceSandbox(**dict(sandbox)).run(
            ["python", "-P", "-m", "noisebench.gpu.worker", backend],
            task.as_json(),
            reads=[*catalog.roots(), *([] if PACKAGE.is_relative_to(ROOT) else [PACKAGE])],
            writes=[Path(variables["HOME"])],
            variables=variables,
        )
    cause = done.stderr.strip()[-1500:]
    if sandbox.image and done.returncode == DOCKER_REFUSED:
        return not_run(backend, task, sandbox, f"Docker could not pass the device on (try --containers off): {cause}")
    if done.returncode:
        return not_run(backend, task, sandbox, f"the run stopped with status {done.returncode}: {cause}", failed=True)
    record = GpuTimings.model_validate_json(done.stdout.splitlines()[-1])
    made = provenance(sandbox)
    return record.model_copy(
        update={"provenance": made.model_copy(update={"tools": made.tools | record.provenance.tools})}
    )


def measure_on(backend: str, task: Task, containers: Containers) -> GpuTimings:
    if backend not in backends():  # before its tools are installed in vain
        return not_run(backend, task, None, f"no CUDA device: there is no NVIDIA driver ({NVIDIA})")
    return run_task(backend, task, Sandbox.prepare(containers, backend))


def figures(manifest: Manifest, p: Parameters, backend: str, containers: Containers = Containers.AUTO) -> GpuTimings:
    """The manifest's operations on one parameter set, by the `fast` kernels at their default tuning: see `largest`."""
    task = make_task(manifest, p, Driver.cached(Sandbox.prepare(containers)), ["fast"], main_operations(manifest))
    return measure_on(backend, replace(task, effort="least", sweep=False), containers)

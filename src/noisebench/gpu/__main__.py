"""Verify and time the GPU kernels on this host, with only NumPy, and CuPy or pyopencl.

Each scheme's main set gives a record in DIR/gpu-hosts. Copy that folder into a folder of results, and `noisebench
reproduce` and `noisebench report` take the records in.
"""

import argparse
import importlib.util
import json
import re
import statistics
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from noisebench import catalog
from noisebench.errors import Failure, NoisebenchError, Unavailable
from noisebench.files import make_folder, write_atomically
from noisebench.gpu import HOSTS
from noisebench.gpu.device import PACKAGES
from noisebench.gpu.sitting import sit
from noisebench.gpu.task import Task, stored_task
from noisebench.layout import DEFAULT_OUT


def _show(record: dict[str, Any]) -> None:
    device, cases = record["device"], record["measurements"]
    print(f"{record['scheme']} on {device['name']}, a {device['kind'].upper()}, under {device['driver']}")
    for case in cases:
        if case["status"] != "ok":
            print(f"  {case['status']}: {case['impl']} {case['operation']}: {case['reason']}")
    timed = {f"{case['impl']} {case['operation']}": case for case in cases if case["stage"] == "timing"}
    for name, case in timed.items():
        if case["status"] == "ok":
            rate = case["work"] / statistics.median(case["kernel_ns"])
            speed = f"{rate:.4g} GB/s" if case["per"] == "byte" else f"{1e3 * rate:.4g} million a second"
            print(f"  {name:28} {speed}, in batches of {case['batch']}")


def _run(schemes: list[str], backend: str, effort: Any, out: Path) -> None:
    folder, statuses = make_folder(out / HOSTS), set()
    for scheme in schemes:
        task = Task(**json.loads(stored_task(catalog.manifest(scheme)).read_bytes()))
        record = sit(backend, replace(task, effort=effort))
        if record["status"] != "ok":
            raise Unavailable(record["reason"])
        _show(record)
        device = re.sub("[^a-z0-9]+", "-", record["device"]["name"].lower()).strip("-")
        path = folder / f"{scheme}.{backend}.{device}.json"
        write_atomically(path, json.dumps(record) + "\n")
        print(f"  Record: {path}")
        statuses |= {case["status"] for case in record["measurements"]}
    if "failed" in statuses:
        raise Failure("a kernel failed its build or its check, and was not timed")
    if "ok" not in statuses:
        raise Unavailable("no kernel can run on this device")


def main() -> None:
    known = [name for name, manifest in catalog.schemes().items() if manifest.gpu and stored_task(manifest).exists()]
    installed = next((backend for backend, package in PACKAGES.items() if importlib.util.find_spec(package)), "cuda")
    parser = argparse.ArgumentParser(prog="python3 -m noisebench.gpu", description=__doc__)
    parser.add_argument("--scheme", action="append", choices=known, help="only this one; may be repeated")
    parser.add_argument("--device", choices=list(PACKAGES), default=installed, help="cuda, if CuPy is installed")
    parser.add_argument("--effort", choices=["least", "quick", "full"], default="quick", help="how much to tune")
    parser.add_argument("--out", metavar="DIR", type=Path, default=DEFAULT_OUT, help="default: %(default)s")
    given = parser.parse_args()
    try:
        _run(given.scheme or known, given.device, given.effort, given.out)
    except NoisebenchError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)


if __name__ == "__main__":
    main()

"""Solve the environments again and rewrite their lock files: `./noisebench --dev python scripts/update_pins.py`.

Name environments (`python`, `c`, `sage` and so on) to renew only those. Lock files hold names, versions, builds and
hashes, and no address, so they work behind any mirror.
"""

import asyncio
import subprocess
import sys
from pathlib import Path

from rattler import VirtualPackage, solve

CHECKOUT = Path(__file__).resolve().parent.parent
ENVS = CHECKOUT / "workflows" / "envs"


def pin_pypi(lock: str, sources: list[str], wanted: str = "") -> None:
    command = [sys.executable, "-m", "uv", "--system-certs", "pip", "compile", "--quiet", "--universal"]
    command += ["--python-version", "3.11", "--generate-hashes", "--no-header", "--no-annotate"]
    subprocess.run([*command, *sources, "-o", ENVS / lock], input=wanted, text=True, cwd=CHECKOUT, check=True)


def pin_python() -> None:
    pin_pypi("installer.lock", ["-"], "uv")
    pin_pypi("python.lock", ["pyproject.toml"])
    pin_pypi("python-dev.lock", ["pyproject.toml", "--group", "dev", "--constraint", str(ENVS / "python.lock")])
    slurm = "snakemake-executor-plugin-slurm\nsnakemake-executor-plugin-slurm-jobstep"  # Snakemake brings all they need
    pin_pypi("slurm.plugins.lock", ["-", "--no-deps"], slurm)


def pin_conda(name: str) -> None:
    from noisebench.machine import conda_platform
    from noisebench.provision import wanted

    conda, pypi = wanted(name)
    if pypi:
        pin_pypi(f"{name}.pip.lock", ["-"], "\n".join(pypi))
    records = asyncio.run(solve(["conda-forge"], conda, virtual_packages=VirtualPackage.detect()))
    pins = sorted(f"{record.name.normalized}={record.version}={record.build}\n" for record in records)
    (ENVS / f"{name}.{conda_platform()}.lock").write_text("".join(pins))


if __name__ == "__main__":
    for environment in sys.argv[1:] or [path.stem for path in ENVS.glob("*.yaml")]:
        pin_python() if environment == "python" else pin_conda(environment)

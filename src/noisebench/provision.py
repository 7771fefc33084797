"""Installs each pinned tool environment from conda-forge on first need. It takes no root and no conda."""

import asyncio
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from noisebench.errors import Unavailable
from noisebench.files import PACKAGE, ROOT, cache_folder, locked
from noisebench.machine import conda_platform

ENVS = ROOT / "workflows" / "envs"
COMPLETE = "noisebench-complete"


def wanted(name: str) -> tuple[list[str], list[str]]:
    """The version ranges that an environment asks of conda-forge, and of PyPI."""
    import yaml

    entries = yaml.safe_load((ENVS / f"{name}.yaml").read_text())["dependencies"]
    pypi = [package for entry in entries if isinstance(entry, dict) for package in entry["pip"]]
    return [entry for entry in entries if isinstance(entry, str)], pypi


def _pip_locks(name: str) -> list[Path]:
    return list(ENVS.glob(f"{name}.pip.lock"))


def pins(name: str) -> list[str]:
    """Exact `name=version=build` pins where this platform has a lock file, else the environment's version ranges."""
    lock = ENVS / f"{name}.{conda_platform()}.lock"
    return lock.read_text().split() if lock.exists() else wanted(name)[0]


def location(name: str) -> Path:
    pinned = " ".join([*pins(name), *(lock.read_text() for lock in _pip_locks(name))])
    return cache_folder() / f"{name}-{hashlib.sha256(pinned.encode()).hexdigest()[:12]}"


def is_installed(name: str) -> bool:
    return (location(name) / COMPLETE).exists()


def environment(name: str) -> Path:
    """The folder of a tool environment, installed now if need be."""
    prefix = location(name)
    if is_installed(name):
        return prefix
    with locked(prefix.with_suffix(".lock")):
        if not is_installed(name):
            print(f"Installing the '{name}' tools into {prefix} (first use only)", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            # A child process, because rattler's threads can crash an interpreter as it exits.
            command = [sys.executable, "-P", "-m", "noisebench.provision", name]
            subprocess.run(command, stdout=sys.stderr, env=os.environ | {"PYTHONPATH": str(PACKAGE.parent)})
    if not is_installed(name):
        raise Unavailable(f"could not install the '{name}' tools (see above); that needs access to conda-forge")
    return prefix


def _pip_install(python: Path, lock: Path, *options: str | Path) -> None:
    pip = ["-m", "pip", "--disable-pip-version-check", "--quiet", "install", "--root-user-action=ignore"]
    if subprocess.run(
        [python, *pip, *options, "--require-hashes", "--requirement", lock], stdout=sys.stderr
    ).returncode:
        raise Unavailable(f"could not install the packages in {lock.name} (see above); that needs access to PyPI")


def plugins(name: str) -> Path:
    """A folder of packages to add to this Python's path. Kept apart, since Snakemake loads all that it finds."""
    lock = ENVS / f"{name}.plugins.lock"
    folder = cache_folder() / f"{name}-{hashlib.sha256(lock.read_bytes() + sys.version.encode()).hexdigest()[:12]}"
    with locked(folder.with_suffix(".lock")):
        if not (folder / COMPLETE).exists():
            _pip_install(Path(sys.executable), lock, "--no-deps", "--upgrade", "--target", folder)
            (folder / COMPLETE).touch()
    return folder


def installed_versions(prefix: Path) -> dict[str, str]:
    packages = (path.stem.rsplit("-", 2) for path in sorted((prefix / "conda-meta").glob("*.json")))
    from_pypi = (
        path.parent.stem.split("-") for path in prefix.glob("lib/python3.*/site-packages/*.dist-info/REQUESTED")
    )
    return {name: version for name, version, *_build in [*sorted(from_pypi), *packages]}


async def _install(name: str) -> None:
    from rattler import Gateway, MatchSpec, VirtualPackage, install, solve

    downloads = cache_folder() / "downloads"
    records = await solve(
        ["conda-forge"],
        [MatchSpec(pin, strict=False) for pin in pins(name)],
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, location(name), cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())
    for lock in _pip_locks(name):
        _pip_install(location(name) / "bin" / "python", lock)
    (location(name) / COMPLETE).touch()


if __name__ == "__main__":
    try:
        asyncio.run(_install(sys.argv[1]))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(str(error))

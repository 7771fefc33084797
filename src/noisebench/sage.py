"""Calls functions under SageMath, which has a Python of its own, and finds the user's lattice-estimator."""

import importlib.util
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from noisebench.catalog import roots
from noisebench.errors import Failure, InputError
from noisebench.files import PACKAGE, cache_folder, git_revision, locked, make_folder, write_atomically
from noisebench.fingerprint import digest_files, sha256
from noisebench.options import ATTACK_SECONDS, Containers
from noisebench.sandbox import SCRATCH, Sandbox


def _import_path() -> Path:
    """A folder that holds noisebench alone: the packages beside it are built for another Python."""
    folder = make_folder(cache_folder() / "sage-paths" / sha256(str(PACKAGE))[:12])
    with suppress(FileExistsError):
        (folder / "noisebench").symlink_to(PACKAGE)
    return folder


@dataclass(frozen=True)
class Sage:
    sandbox: Sandbox

    @classmethod
    def prepare(cls, containers: Containers = Containers.OFF) -> "Sage":
        return cls(Sandbox.prepare(containers, "sage"))

    def call(self, function: str, arguments: Mapping[str, object], path: Iterable[Path] = ()) -> Any:
        """`function` is `noisebench.estimators.module:name`, and takes and returns JSON values.

        Its module may import only the standard library, Sage, NumPy, SciPy, fpylll, modules like itself, and what is
        in the folders of `path`. A call costs a second or more to start, so batch the work.
        """
        folders = [_import_path(), *path]
        variables = {"PYTHONPATH": os.pathsep.join(map(str, folders)), "OPENBLAS_NUM_THREADS": "1"}
        variables["HOME"] = SCRATCH if self.sandbox.image else str(make_folder(cache_folder() / "sage-home"))
        command = ["python", "-B", "-P", "-m", "noisebench.estimators.sage_entry", function]
        done = self.sandbox.run(command, json.dumps(arguments), reads=[*folders, *roots()], variables=variables)
        if done.returncode:
            raise Failure(f"{function} failed under Sage:\n{done.stderr.strip()[-3000:]}")
        return json.loads(done.stdout)


@dataclass(frozen=True)
class LatticeEstimator:
    """The user's copy. noisebench neither ships nor downloads it."""

    package: Path  # the folder `estimator`
    containers: Containers = Containers.OFF
    seconds: float = ATTACK_SECONDS

    @classmethod
    def find(cls, named: Path | None, containers: Containers = Containers.OFF) -> "LatticeEstimator | None":
        """The one that is named, or in NOISEBENCH_LATTICE_ESTIMATOR, or installed."""
        if named := named or (Path(text) if (text := os.environ.get("NOISEBENCH_LATTICE_ESTIMATOR")) else None):
            for package in (named / "estimator", named):
                if (package / "lwe_primal.py").is_file():
                    return cls(package.resolve(), containers)
            raise InputError(f"{named} is not a copy of lattice-estimator: it has no estimator/lwe_primal.py")
        installed = importlib.util.find_spec("estimator")
        package = Path(installed.origin).parent if installed and installed.origin else Path()
        return cls(package.resolve(), containers) if installed and (package / "lwe_primal.py").is_file() else None

    @property
    def source_digest(self) -> str:
        return digest_files(self.package.glob("*.py"))

    @property
    def commit(self) -> str:
        return git_revision(self.package.parent, digits=7) or f"sources {self.source_digest[:10]}"

    def call(self, function: str, arguments: Mapping[str, object]) -> Any:
        """As `Sage.call`, with `import estimator` possible."""
        copy = cache_folder() / "sage-paths" / self.source_digest[:12]
        with locked(make_folder(copy) / "lock"):  # a copy, since its neighbours may be another Python's packages
            shutil.copytree(self.package, copy / "estimator", dirs_exist_ok=True, copy_function=_copy_if_absent)
        return Sage.prepare(self.containers).call(function, arguments, [copy])


def _copy_if_absent(source: str, target: str) -> None:
    if not Path(target).exists():
        write_atomically(Path(target), Path(source).read_bytes())

"""What is to be measured, with the answers of the CPU's `ref`. It travels as JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from noisebench import catalog
from noisebench.catalog import Manifest
from noisebench.errors import InputError
from noisebench.fingerprint import digest_files, python_digest, sha256
from noisebench.gpu.kernel import COMMON, Effort, Kernel


@dataclass(frozen=True)
class Task:
    scheme: str
    parameters: dict[str, Any]
    derived: dict[str, Any]
    # By kernel, a digest for each sample. Other kernels are left out.
    expected: dict[str, list[str]] = field(default_factory=dict)
    effort: Effort = "quick"
    sweep: bool = True  # also time smaller batches
    batch: int | None = None  # in place of the one that fills the device

    def kernels(self) -> list[Kernel]:
        """All of the scheme's."""
        return [kind(self.parameters | self.derived) for kind in kernel_kinds(catalog.manifest(self.scheme))]

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"


def kernel_kinds(manifest: Manifest) -> list[type[Kernel]]:
    if not manifest.gpu:
        able = ", ".join(name for name, one in catalog.schemes().items() if one.gpu)
        raise InputError(f"{manifest.name} has no GPU kernels; these have: {able}")
    return list(catalog.load(manifest.folder, manifest.gpu))


def main_operations(manifest: Manifest) -> list[str]:
    """Those that `bench` times unasked, and that have a kernel."""
    return [kind.operation for kind in kernel_kinds(manifest) if kind.operation in manifest.operations]


def kernel_folder(manifest: Manifest) -> Path:
    return catalog.source_file(manifest.folder, manifest.gpu).parent


def stored_task(manifest: Manifest) -> Path:
    """The main set's task, for hosts that cannot build `ref`. scripts/update_gpu_answers.py writes it."""
    return kernel_folder(manifest) / f"{manifest.name}.json"


def source_digest(manifest: Manifest) -> str:
    """Of the kernels, and of the code that checks and times them."""
    folder, here = kernel_folder(manifest), Path(__file__).parent
    code = python_digest(*folder.glob("*.py"), *(here / f"{name}.py" for name in ("sitting", "opencl", "cuda")))
    return sha256(code + digest_files([*folder.glob("*.cl"), *COMMON.glob("*.cl")]))

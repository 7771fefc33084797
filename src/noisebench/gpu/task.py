"""What is to be measured, with the answers of the CPU's `ref`. It travels as JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from noisebench import catalog
from noisebench.catalog import Manifest
from noisebench.fingerprint import digest_files, python_digest, sha256
from noisebench.gpu.kernel import COMMON, Effort, Kernel


@dataclass(frozen=True)
class Task:
    scheme: str
    parameters: dict[str, Any]
    derived: dict[str, Any]
    expected: dict[str, list[str]] = field(
        default_factory=dict
    )  # by kernel, a digest for each sample; others are left out
    effort: Effort = "quick"
    sweep: bool = True  # also time smaller batches
    batch: int | None = None  # in place of the one that fills the device

    def kernels(self) -> list[Kernel]:
        """All of the scheme's."""
        manifest = catalog.manifest(self.scheme)
        return [kind(self.parameters | self.derived) for kind in catalog.load(manifest.folder, manifest.gpu)]

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"


def kernel_folder(manifest: Manifest) -> Path:
    return manifest.folder.joinpath(*manifest.gpu.partition(":")[0].split(".")).parent


def stored_task(manifest: Manifest) -> Path:
    """The main set's task, for hosts that cannot build `ref`. scripts/update_gpu_answers.py writes it."""
    return kernel_folder(manifest) / f"{manifest.name}.json"


def source_digest(manifest: Manifest) -> str:
    """Of the kernels, and of the code that checks and times them."""
    folder, here = kernel_folder(manifest), Path(__file__).parent
    code = python_digest(*folder.glob("*.py"), *(here / f"{name}.py" for name in ("sitting", "opencl", "cuda")))
    return sha256(code + digest_files([*folder.glob("*.cl"), *COMMON.glob("*.cl")]))

"""Kernels that run as OpenCL and as CUDA. See docs/gpu.md.

`python -m noisebench.gpu` and all that it imports need only NumPy, and CuPy or pyopencl. Its callers (`host`,
`records`, `part`, `exhibits` and `imported`) run in noisebench's own environment.
"""

from enum import StrEnum

HOSTS = "gpu-hosts"  # in a folder of results: the records that bare hosts wrote


class Backend(StrEnum):
    OPENCL = "opencl"
    CUDA = "cuda"

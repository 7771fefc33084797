# Runs the GPU kernels as OpenCL. PoCL makes the CPU a device; a GPU's own driver comes from the host.
channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - pyopencl
  - pocl-cpu=7.1
  - sysroot_linux-64
  - bash

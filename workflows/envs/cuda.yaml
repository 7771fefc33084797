# Runs the GPU kernels as CUDA. The driver comes from the host, and NVRTC compiles without one.
channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - cupy-core
  - cuda-version=13.0
  - cuda-nvrtc
  - cuda-cudart-dev
  - sysroot_linux-64
  - bash

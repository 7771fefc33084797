# Counts instructions, tracks secrets through a binary, disassembles it, and checks the GitHub workflow.
channels: [conda-forge]
dependencies:
  - valgrind=3.27
  - binutils
  - actionlint
  - bash
  - time

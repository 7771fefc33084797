"""The FPGA cores, a folder each."""

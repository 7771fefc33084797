"""Simulates, synthesises and routes the cores in hardware/. docs/hardware.md has the method."""

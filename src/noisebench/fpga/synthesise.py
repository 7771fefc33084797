"""Maps a variant to an FPGA family with Yosys, and counts its cells."""

import json
from collections import Counter
from fnmatch import fnmatchcase

from noisebench.fpga.core import Family, Variant
from noisebench.fpga.records import Area
from noisebench.fpga.workshop import ToolFailure, Workshop

# The command, and its options with and without flattening.
COMMANDS: dict[Family, tuple[str, str, str]] = {
    "xc7": ("synth_xilinx -family xc7 -noiopad -noclkbuf", "-flatten", ""),
    "cyclonev": ("synth_intel_alm -family cyclonev -noiopad -noclkbuf", "", "-noflatten"),
    "ecp5": ("synth_lattice -family ecp5", "", "-noflatten"),
}
# What each cell occupies. Carry chains and the wide multiplexers beside the LUTs take none of the four resources.
OCCUPIES = {
    (
        "lut",
        1,
    ): "LUT[1-6] INV SRL* RAM32X1S RAM64X1S MISTRAL_ALUT* MISTRAL_NOT MISTRAL_MLAB",  # an MLAB bit is half an ALM
    ("lut", 2): "RAM32X1D RAM64X1D RAM128X1S CCU2C",
    ("lut", 4): "RAM32M RAM64M RAM128X1D RAM256X1S",
    ("lut", 6): "TRELLIS_DPR16X4",  # four hold the bits, and two the write port
    ("ff", 1): "FD?E FD?E_1 MISTRAL_FF TRELLIS_FF",
    ("dsp", 1): "DSP48E1 MISTRAL_MUL* MULT18X18D",
    ("bram", 1): "RAMB18E1 MISTRAL_M10K DP16KD PDPW16KD",
    ("bram", 2): "RAMB36E1",
    ("lut", 0): "CARRY4 MUXF[78] PFUMX L6MUX21 $scopeinfo",
}
CELL_MODELS: dict[Family, list[str]] = {
    "xc7": ["xilinx/cells_sim.v"],
    "cyclonev": [f"intel_alm/common/{part}_sim.v" for part in ("alm", "dff", "dsp", "mem")],
    "ecp5": ["ecp5/cells_sim.v"],
}


def area_of(cells: dict[str, int]) -> Area:
    used = Counter[str]()
    for cell, count in cells.items():
        found = [key for key, names in OCCUPIES.items() if any(fnmatchcase(cell, name) for name in names.split())]
        if not found:  # a latch, or logic that was left unmapped
            raise ToolFailure("failed", f"the netlist has {count} cells of type {cell}, which cannot be counted")
        used[found[0][0]] += found[0][1] * count
    return Area(lut=used["lut"], ff=used["ff"], dsp=used["dsp"], bram=used["bram"], cells=cells)


def _reading(shop: Workshop, variant: Variant) -> list[str]:
    files, parameters = " ".join(shop.bring(variant.sources)), variant.parameters.items()
    if variant.frontend == "verilog":
        changes = "".join(f" -chparam {name} {value}" for name, value in parameters)
        return [
            f"read_verilog -sv -defer {files}",
            f"hierarchy -top {variant.top}{changes}",
            f"rename -top {variant.top}",
        ]
    options = "".join(f" -G {name}={value}" for name, value in parameters)
    options += "" if variant.flatten else " --best-effort-hierarchy"
    return [f"read_slang --threads 1 --unroll-limit 1000000 --top {variant.top}{options} {files}"]


def synthesise(shop: Workshop, variant: Variant, family: Family, then: str = "") -> Area:
    """`then` is one more command for Yosys, which writes the netlist."""
    command, flat, hierarchical = COMMANDS[family]
    options = " ".join([flat if variant.flatten else hierarchical, *variant.synthesis_options.get(family, [])])
    script = [*_reading(shop, variant), f"{command} -top {variant.top} {options}", "check -assert"]
    script += [
        "setattr -mod -unset keep_hierarchy",
        "flatten",
        "opt_clean -purge",
        "tee -q -o cells.json stat -json",
        then,
    ]
    shop.run(["yosys", "-q", "-p", "; ".join(script)])
    return area_of(
        json.loads((shop.folder / "cells.json").read_text())["modules"][f"\\{variant.top}"]["num_cells_by_type"]
    )


WRITE_NETLIST = "splitnets; rename -hide w:* c:*; write_verilog -noattr netlist.v"


def netlist_arguments(shop: Workshop, variant: Variant, family: Family) -> list[str]:
    """For Verilator, after `WRITE_NETLIST`. The top takes the RTL's parameters, so that a harness can set them."""
    netlist, share = shop.folder / "netlist.v", shop.sandbox.prefix / "share" / "yosys"
    if variant.parameters:
        declared = ", ".join(f"parameter {name} = {value}" for name, value in variant.parameters.items())
        netlist.write_text(
            netlist.read_text().replace(f"module {variant.top}(", f"module {variant.top} #({declared}) (")
        )
    models = [word for model in CELL_MODELS[family] for word in ("-v", str(share / model))]
    return [netlist.name, f"-I{share / family}", "--no-timing", *models]

"""Runs in a tool environment: builds kernels in the form that an H100 gets, and prints what became of each.

python as_gpu.py opencl|nvrtc < {"tasks": [...], "batches": [[items, room], ...], "edit": [old, new]}
"""

import json
import sys
from dataclasses import replace

from noisebench.errors import NoisebenchError
from noisebench.gpu.batches import Runner, Workspace
from noisebench.gpu.device import Description, open_device, with_defines
from noisebench.gpu.task import Task

H100 = Description("H100", "gpu", "NVIDIA", "", 132, 1980, 80 << 30, 80 << 30, 227 << 10, 1024, 128, 64)


def by_nvrtc(kernel, _expected, _request):
    from cupy.cuda import nvrtc

    from noisebench.gpu.cuda import compiler_options

    tunings = list(kernel.tunings(H100, "quick"))
    program = kernel.program(H100, tunings[0 if kernel.impl.startswith("fast") else -1])
    unit = nvrtc.createProgram(with_defines(program.source, program.defines), "kernel.cu", (), ())
    try:
        nvrtc.compileProgram(unit, ("-arch=sm_90", "--ptxas-options=-v", *compiler_options(program.defines)))
    except nvrtc.NVRTCError:
        return {"built": False, "log": nvrtc.getProgramLog(unit)}
    entries = [one.entry for one in program.launches(1)]
    return {"built": bool(nvrtc.getCUBIN(unit)), "log": nvrtc.getProgramLog(unit), "entries": entries}


def by_opencl(kernel, expected, request):
    device = open_device("opencl")
    # One unit, so that a work-group has to take several turns.
    device.description = replace(H100, **{"units": 1, "vendor": ""} | request.get("limits", {}))
    build, edit = device.compile, request.get("edit", ["", ""])
    device.compile = lambda source, defines: build(source.replace(*edit), defines)
    space = Workspace(device, kernel, expected, max(count for count, _ in request["batches"]), 1 << 28)
    runners = [Runner(space, tuning) for tuning in kernel.tunings(device.description, "full")]
    runners = [runner for runner in runners if not runner.obstacle()]
    runner = min(runners, key=lambda one: one.tuning["GROUP"]) if request.get("smallest") else runners[request["pick"]]
    try:
        runner.start()
        for count, room in request["batches"]:
            runner.check(count, room)
    except NoisebenchError as error:
        return str(error)
    return "ok"


if __name__ == "__main__":
    request, attempt = json.load(sys.stdin), {"opencl": by_opencl, "nvrtc": by_nvrtc}[sys.argv[1]]
    tasks = [Task(**task) for task in request["tasks"]]
    kernels = [(one, task.expected[one.name]) for task in tasks for one in task.kernels() if one.name in task.expected]
    print(json.dumps([[kernel.name, attempt(kernel, expected, request)] for kernel, expected in kernels]))

"""What this machine is: its CPU, the instruction sets it has, and the cores we may use."""

import os
import platform
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Isa:
    """An instruction set that C code can be built for. Features are named as in /proc/cpuinfo."""

    architecture: str | None
    features: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    def plus(self, *features: str) -> "Isa":
        """This x86 set with more features. A compiler flag is the feature's name, but for these spellings."""
        spelling = {"pclmulqdq": "pclmul", "bmi1": "bmi", "avx512_vbmi2": "avx512vbmi2", "avx512_vnni": "avx512vnni"}
        flags = tuple(f"-m{spelling.get(feature, feature)}" for feature in features)
        return Isa(self.architecture, self.features + features, self.flags + flags)


_SSE2 = Isa("x86_64").plus("sse2")
_AVX2 = _SSE2.plus("avx2", "fma", "bmi1", "bmi2", "popcnt", "movbe", "pclmulqdq", "aes")  # Haswell
_AVX512 = _AVX2.plus("avx512f", "avx512bw", "avx512dq", "avx512vl")  # Skylake-X
ISAS = {
    "portable": Isa(None),
    "sse2": _SSE2,
    "pclmul": _SSE2.plus("ssse3", "popcnt", "pclmulqdq", "aes"),  # Westmere
    "avx2": _AVX2,
    "avx2-vpclmul": _AVX2.plus("vpclmulqdq", "vaes"),  # Zen 3
    "avx512": _AVX512,
    "avx512-vpclmul": _AVX512.plus("vpclmulqdq", "vaes", "gfni", "avx512vbmi", "avx512_vbmi2"),  # Ice Lake
    "neon": Isa("aarch64", ("asimd",)),
    "neon-pmull": Isa("aarch64", ("asimd", "pmull", "aes"), ("-march=armv8-a+crypto",)),
}
BEYOND_VALGRIND = {"avx512f": "AVX-512", "vpclmulqdq": "VPCLMULQDQ", "vaes": "VAES", "gfni": "GFNI"}


def architecture() -> str:
    return platform.machine()


def conda_platform() -> str:
    return {"x86_64": "linux-64"}.get(architecture(), f"linux-{architecture()}")


@cache
def _cpuinfo() -> dict[str, str]:
    first_core = Path("/proc/cpuinfo").read_text().split("\n\n")[0]
    return {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in first_core.split("\n"))}


def cpu_model() -> str:
    info = _cpuinfo()
    if "model name" in info:  # virtual machines often cut the name short, so add the numbers
        return f"{info['model name']} (family {info.get('cpu family', '?')}, model {info.get('model', '?')})"
    return f"Arm implementer {info.get('CPU implementer', '?')}, part {info.get('CPU part', '?')}"


def cpu_features() -> frozenset[str]:
    """The features that we may use. NOISEBENCH_HIDE_FEATURES (a comma list) makes this CPU act as an older one."""
    present = (_cpuinfo().get("flags") or _cpuinfo().get("Features", "")).split()
    return frozenset(present) - set(os.environ.get("NOISEBENCH_HIDE_FEATURES", "").lower().replace(",", " ").split())


def why_not(isa: str) -> str | None:
    """Why this CPU cannot run code built for `isa`, or None if it can."""
    wanted = ISAS[isa]
    if wanted.architecture not in (None, architecture()):
        return f"{isa} needs an {wanted.architecture} CPU"
    missing = [feature for feature in wanted.features if feature not in cpu_features()]
    return f"this CPU lacks {', '.join(missing)}" if missing else None


def beyond_valgrind(isa: str) -> str | None:
    """The first of its features that valgrind cannot run, if any."""
    return next((name for feature, name in BEYOND_VALGRIND.items() if feature in ISAS[isa].features), None)


def usable_cpus() -> list[int]:
    """One logical CPU for each core that this process may use: two threads on one core are not two cores."""
    cores: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        cores.setdefault(siblings.read_text() if siblings.exists() else str(cpu), cpu)
    return list(cores.values())


def description() -> dict[str, Any]:
    """The fields of `records.Machine`, which a bare GPU host cannot import."""
    return {
        "cpu": cpu_model(),
        "architecture": architecture(),
        "features": sorted(cpu_features()),
        "cores": len(usable_cpus()),
        "kernel": platform.release(),
    }

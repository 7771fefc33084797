"""The report's comparison of all schemes on speed, security today, key size and area."""

from collections.abc import Iterator, Sequence

from noisebench.chapter import Chapter
from noisebench.exhibits import Exhibit, Figure, Point, Table, with_interval
from noisebench.overview import Overview
from noisebench.security_exhibits import bits

LEAD = (
    "Each scheme at its main set, with our fastest constant-time implementation. They do different jobs at different "
    "levels, so this is a map and no ranking."
)
PANELS = {"byte": "For a byte of output", "op": "For an operation"}


def _area(one: Overview) -> str:
    if not one.core:
        return "none in this run"
    core = one.core
    if "cycles" not in core:
        return f"{core['core']} {core['variant']}: {core['status']}"
    area = f"{core['lut']} LUT on {core['family']}" if "lut" in core else "area at full effort"
    return f"{core['core']} {core['variant']}: {core['cycles']} cycles for one {core['operation']}, {area}"


def _row(one: Overview) -> list[str | int | float]:
    work = f"{one.operation}, a byte" if one.per == "byte" else one.operation
    speed = with_interval(one.vs_chacha20) if one.vs_chacha20 else ""
    security = "no figure" if one.security is None else bits(one.security) + ("" if one.complete else " (incomplete)")
    return [
        one.scheme,
        one.parameters,
        f"{work} ({one.implementation})",
        speed,
        security,
        one.key_bytes or "",
        _area(one),
    ]


def exhibits(chapters: Sequence[Chapter]) -> Iterator[Exhibit]:
    schemes = [one for chapter in chapters for one in chapter.schemes]
    yield Table(
        name="schemes",
        label="All schemes",
        caption="Speed is measured: our time over OpenSSL's ChaCha20 for one byte, so lower is faster. Security is "
        "modelled. The key is as the specification stores it. Cycles are simulated and LUTs synthesised, for the "
        "variant that is named, which may have other parameters.",
        columns=["Scheme", "Set", "Work", "vs ChaCha20 [95%]", "Security today, bits", "Key, bytes", "FPGA core"],
        rows=[_row(one) for one in schemes],
    )
    points = [
        Point.of(one.security, one.vs_chacha20, panel=PANELS[one.per]).model_copy(update={"label": one.scheme})
        for one in schemes
        if one.security and one.vs_chacha20
    ]
    if len(points) > 1:
        yield Figure(
            kind="points",
            name="schemes",
            label="Speed against security",
            caption="Lower is faster. A level in the high hundreds says only that few attacks are known.",
            x_label="Security today (bits, modelled)",
            y_label="Time, in bytes of ChaCha20 (measured)",
            points=points,
            log_y=True,
            share_y=False,
        )

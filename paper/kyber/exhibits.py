"""The paper's profile and its Amdahl bound from our results, and what it leaves out: speeds and failure rates."""

from collections.abc import Iterator, Mapping, Sequence

from noisebench.evidence import Evidence
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, with_interval
from noisebench.paper.exhibiting import Gaps, Row, Verdicts, or_skipped

from .experiments import KINDS, OPERATIONS, OURS, SETS, TRANSFORMS, standard
from .fpga_exhibits import fpga_exhibits
from .shares import PAPER_PARTS, PERMUTATION, SAMPLING_AND_HASHING, Profile, amdahl_gain

Profiles = Mapping[str, Profile]


def _profiles(evidence: Evidence) -> tuple[Profiles, Gaps]:
    profiles, gaps = {}, Gaps()
    for impl in OURS:
        with gaps.allowed():
            profiles[impl] = Profile.of(evidence, impl)
    return profiles, gaps


def _paper_profile(evidence: Evidence, profiles: Profiles, gaps: Gaps) -> Figure:
    points = []
    for label, part in [
        ("Sampling and hashing", None),
        ("Sampling alone", "sampling"),
        ("NTT and inverse", "ntt"),
        ("Montgomery", "montgomery"),
    ]:
        points += [
            Point.of(label, profile.share(PAPER_PARTS[part] if part else SAMPLING_AND_HASHING), impl)
            for impl, profile in profiles.items()
            if (impl, part) != ("fast", "sampling")
        ]
        if part:
            points.append(Point(x=label, y=evidence.published(f"kyber.profile.{part}"), series="published"))
    return Figure(
        kind="bars",
        name="profile",
        label="The software profile",
        caption="Kyber-768, over one keygen, encaps and decaps, measured by sampling call stacks (95% intervals). A "
        "share includes what it calls, so the transforms' reductions count twice. In fast, sampling and hashing share "
        f"each permutation and cannot be told apart, and the reduction is inlined, so its share is rough.{gaps}",
        x_label="",
        y_label="Share of run time (%)",
        points=points,
    )


def _stages(profiles: Profiles, gaps: Gaps) -> Figure:
    return Figure(
        kind="bars",
        name="figure2",
        label="Figure 2",
        caption="The same samples by stage, with 95% intervals, in place of the paper's flame graph. Each "
        f"implementation adds up to 100%.{gaps}",
        x_label="",
        y_label="Share of run time (%)",
        points=[Point.of(name, share, impl) for impl, one in profiles.items() for name, share in one.stages().items()],
    )


def _amdahl_table(evidence: Evidence, profiles: Profiles) -> Table:
    software, rest, offloaded = (evidence.published(f"kyber.f4.{t}") for t in ("software", "ntt_sw_part", "ntt_total"))
    shares = {
        "The paper's profile": evidence.published("kyber.profile.ntt"),
        f"Implied by its Figure 4: 1 - {rest} / {software}": 100 * (1 - rest / software),
    }
    shares |= {f"{impl}, measured here": one.share(PAPER_PARTS["ntt"]).median for impl, one in profiles.items()}
    return Table(
        name="amdahl",
        label="Amdahl's bound",
        caption="The most that a transform of no cost could gain. The paper does not say where its profile was taken, "
        "so it need not agree with the share that its times on the board imply. By those times, its NTT kernel "
        f"gained {100 * (software / offloaded - 1):.1f}%.",
        columns=["Source", "Share of the transforms (%)", "Bound on the gain (%)"],
        rows=[[source, share, amdahl_gain(share)] for source, share in shares.items()],
    )


def _speed_rows(
    evidence: Evidence, gaps: Gaps, name: str, kinds: Sequence[str], operations: Sequence[str]
) -> Iterator[Row]:
    for impl in kinds:
        with gaps.allowed():
            timings = [evidence.timing("sets", standard(name, impl, operation)) for operation in operations]
            build = timings[0].record.build
            label = impl if build is None or build.impl == impl else f"{impl} (ran {build.impl})"
            yield [label, timings[0].clock.unit, *(with_interval(timing.time) for timing in timings)]


def _speed_tables(evidence: Evidence) -> Iterator[Table]:
    gaps = Gaps()
    rows = [[name, *row] for name in SETS for row in _speed_rows(evidence, gaps, name, KINDS, OPERATIONS)]
    yield Table(
        name="sets",
        label="ML-KEM beside OpenSSL",
        caption="The time of one operation, measured, with 95% intervals. ref, fast and openssl start from the key's "
        "bytes, check it and expand its matrix in every call; OpenSSL also tries each private key out as it imports "
        f"it. openssl-preloaded has done all that before the clock starts.{gaps}",
        columns=["Set", "Implementation", "Unit", *OPERATIONS],
        rows=rows,
    )
    gaps = Gaps()
    rows = list(_speed_rows(evidence, gaps, "768", OURS, TRANSFORMS))
    yield Table(
        name="transforms",
        label="One transform",
        caption=f"The kernel that the paper moves to the FPGA, measured on this CPU, with 95% intervals.{gaps}",
        columns=["Implementation", "Unit", "NTT", "Inverse"],
        rows=rows,
    )


def _failure_table(evidence: Evidence) -> Iterator[Table]:
    fields = ["k", "eta1", "eta2", "du", "dv", "ek_bytes", "c_bytes"]
    yield Table(
        name="failures",
        label="Decryption failures",
        caption="Log2 of the probability, computed from the whole distribution of the noise: for one bit, and by the "
        "union bound for a ciphertext. The three standard sets, and then the 768 set with one parameter moved. "
        "FIPS 203 gives figures a few tenths higher, which we get if noise of size 832 always counts as fatal.",
        columns=["k", "eta1", "eta2", "du", "dv", "ek (bytes)", "c (bytes)", "One bit", "Ciphertext"],
        rows=[
            [*(one[field] for field in fields), f"{one['coefficient']:.1f}", f"{one['ciphertext']:.1f}"]
            for one in evidence.computed("failures")["sets"]
        ],
    )


def _headline(profiles: Profiles) -> Note:
    ref, fast = (profiles[impl].share(PAPER_PARTS["ntt"]).median for impl in OURS)
    speed_up = sum(profiles["ref"].times) / sum(profiles["fast"].times)
    return Note(
        label="What an NTT accelerator can gain",
        text=f"The transforms take {ref:.0f}% of Kyber-768 in reference C, so moving them to hardware gains at most "
        f"{amdahl_gain(ref):.0f}%. Our vector code is {speed_up:.1f} times as fast; there they take {fast:.0f}%, "
        f"and the Keccak permutation {profiles['fast'].share(PERMUTATION).median:.0f}%.",
        headline=True,
    )


def exhibits(evidence: Evidence, _: Verdicts) -> Iterator[Exhibit]:
    profiles, gaps = _profiles(evidence)
    if len(profiles) == len(OURS):
        yield _headline(profiles)
    yield Note(
        label="Figure 1",
        text="A survey of experts on when a quantum computer will break RSA-2048, which the paper takes from the "
        "Global Risk Institute's Quantum Threat Timeline Report of 2024. It is no result of the paper, and is not "
        "redrawn.",
    )
    if profiles:
        yield _paper_profile(evidence, profiles, gaps)
        yield _stages(profiles, gaps)
    else:
        yield Note(label="Figure 2", text=str(gaps).strip())
    yield _amdahl_table(evidence, profiles)
    yield from fpga_exhibits(evidence)
    yield from _speed_tables(evidence)
    yield from or_skipped("Decryption failures", _failure_table(evidence))

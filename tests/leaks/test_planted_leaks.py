import numpy as np
import pytest
from harness import driver

from noisebench import catalog
from noisebench.build import BINARY, MATRIX, Compiler
from noisebench.cases import case, choose
from noisebench.fingerprint import sha256
from noisebench.leaks import timing, tracking
from noisebench.leaks.secrets import Exercise
from noisebench.leaks.timing import CLIPS, THRESHOLD, statistic

TRACKED = ["clean", "branch", "lookup", "compare", "divide", "divide_floats", "expand", "declared"]
UNOPTIMISED = Compiler(name="clang", optimisation="-O0")


def found(result):
    return {(one.kind, one.function, one.declared) for one in result.findings}


@pytest.mark.parametrize("compiler", [*MATRIX, UNOPTIMISED], ids=lambda one: one.label)
def test_planted_leaks_are_found_and_their_repairs_pass(check, compiler):
    result = check("planted", TRACKED, compiler=compiler)
    expected = {
        ("branch", "branch", False),
        ("address", "lookup", False),
        ("branch", "compare", False),
        ("division", "divide_floats", False),
        ("branch", "declared", True),
        ("address", "shared_lookup", False),  # the declared byte goes through the same instruction
    }
    if compiler.label in ("gcc -Os", "clang -O0"):  # the others multiply
        expected.add(("division", "divide", False))
    if compiler.label == "clang -Os":  # it turns the plain mask into a branch
        expected.add(("branch", "expand", False))
    assert found(result) == expected, result.reason
    assert result.verdict == "leak found" and compiler.optimisation in result.build.flags
    operands = {one.function: one.operands for one in result.divisions}
    assert operands.pop("clean") == "public" and set(operands.values()) == {"secret"}
    assert all(one.source.startswith("planted.c:") for one in result.findings)


def test_the_timed_binary_is_checked_and_only_what_runs_is_judged(check):
    result = check("planted", ["clean"])
    timed = driver().locate(choose(case("planted", "fast", "clean", isa="portable")).recipe) / BINARY
    assert result.build.sha256 == sha256(timed.read_bytes())
    assert (result.verdict, result.method) == ("no leak found", "tracking only")
    assert {one.function: one.operands for one in result.divisions}["divide_floats"] == "not reached"
    assert {(one.kind, one.what, one.instruction) for one in result.marks} == {
        ("public", "the second byte", "nop"),
        ("declared", "the first byte", "nop"),
    }


def test_the_timing_test_finds_a_loop_on_a_secret_and_passes_a_product(check):
    result = check("planted", ["slow", "divide"], thorough=True)
    assert {(one.operation, one.leaks) for one in result.timing} == {("slow", True), ("divide", False)}
    assert result.method == "tracking and timing test"


def test_avx512_is_by_timing_only_and_its_divisions_are_compared(check):
    result = check("planted", ["slow", "divide", "clean"], isa="avx512", compiler=Compiler(optimisation="-Os"))
    assert (result.method, result.reason) == ("timing test only", "valgrind cannot run AVX-512")
    assert {("timing", "slow"), ("division", "divide")} <= {(one.kind, one.operation) for one in result.findings}
    assert {one.function: one.operands for one in result.divisions}["clean"] == "not seen to vary"


def test_a_check_that_lost_track_does_not_pass(check, monkeypatch):
    overrun = check("planted", ["overrun"])
    assert overrun.verdict == "failed" and "Invalid read" in overrun.reason
    monkeypatch.setattr(tracking, "OPTIONS", [*tracking.OPTIONS, "--undef-value-errors=no"])
    blind = check("planted", ["branch"])
    assert blind.verdict == "failed" and "did not report" in blind.reason


def noisy_differences(rng, pairs, shift=0.0):
    """A drifting machine with heavy-tailed interruptions, on which the second run of a pair is the faster."""
    times = 1000 + 300 * np.sin(np.arange(2 * pairs) / 50) + 20 * rng.pareto(0.8, 2 * pairs)
    first, second = times[::2] + 40, times[1::2]
    return rng.choice([-1, 1], pairs) * (first - second) + shift


def test_noise_raises_no_alarm_and_a_small_shift_does():
    rng = np.random.default_rng(1)
    quiet = [statistic(noisy_differences(rng, 200), clip) for _ in range(500) for clip in CLIPS]
    assert max(map(abs, quiet)) < THRESHOLD and 0.9 < np.std(quiet) < 1.1
    assert max(statistic(noisy_differences(rng, 5000, shift=15), clip) for clip in CLIPS) > THRESHOLD
    assert statistic(np.zeros(10), 0.5) == 0


@pytest.mark.parametrize("again, leaks", [(50, True), (0, False), (-50, False)])
def test_an_alarm_counts_only_if_it_repeats(monkeypatch, again, leaks):
    rng, shifts = np.random.default_rng(2), iter([50, again])

    def sample(*_):
        return [timing.Pairs("ticks", 0, 0, rng.normal([1000 + next(shifts), 1000], 10, (100, 2)))]

    monkeypatch.setattr(timing, "_sample", sample)
    manifest = catalog.manifest("planted")
    assert timing.time_calls(None, Exercise(manifest, manifest.parameters(), "slow"), 1)[0].leaks == leaks

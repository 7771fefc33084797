"""The statistics, on simulated processes whose true change is known."""

import math
from contextlib import nullcontext
from pathlib import Path
from random import Random

import pytest
from harness import GCC, driver
from scipy.stats import mstats

from noisebench.build import BINARY, driver_recipe
from noisebench.cases import case, choose
from noisebench.driver import case_commands, open_command
from noisebench.errors import Failure
from noisebench.fingerprint import c_digest
from noisebench.gate import duel
from noisebench.gate.defaults import TOLERANCE
from noisebench.gate.duel import LOOKS, Duel, Reading, reading, settle
from noisebench.gate.figures import Benchmark
from noisebench.gate.inference import Estimate
from noisebench.gate.rows import Verdict
from noisebench.verify import workload


@pytest.fixture
def simulate(monkeypatch):
    """Each process has a bias of its own and one of its load order, and one in 20 is off by up to a fifth."""
    monkeypatch.setattr(duel, "timing_alone", nullcontext)  # nothing is timed, so wait for no timing lock
    rng = Random(1)

    def simulate(changes, spread=0.015, seconds=1000, same_binary=False, **options):
        def run(one, number):
            outlier = rng.uniform(-0.2, 0.2) * (rng.random() < 0.05)
            bias = rng.gauss(0, spread) + 0.005 * (-1) ** number + outlier
            return Reading(math.log1p(changes[int(one.name)]) + bias, 100, "ticks/op")

        duels = [Duel(str(index), Benchmark(), Benchmark(), same_binary) for index in range(len(changes))]
        return settle(duels, run, TOLERANCE, seconds, **options)

    return simulate


def test_the_interval_is_scipys_for_a_trimmed_mean():
    rng = Random(0)
    values = [rng.expovariate(1) for _ in range(500)]
    ours = Estimate.of(values, 0.001)
    low, high = mstats.trimmed_mean_ci(values, (0.2, 0.2), alpha=0.001)
    assert ours.centre == pytest.approx((low + high) / 2)
    assert ours.margin == pytest.approx(
        (high - low) / 2, rel=0.01
    )  # SciPy divides by 0.6 n, where we count what is kept


def test_identical_code_raises_no_alarm_and_all_intervals_hold_together(simulate):
    comparisons = [simulate([0] * 10) for _ in range(100)]
    assert {row.verdict for rows in comparisons for row in rows} == {Verdict.OK}
    assert sum(any(not row.change.low < 0 < row.change.high for row in rows) for rows in comparisons) <= 2


@pytest.mark.parametrize(("change", "verdict"), [(0.05, "regressed"), (0.1, "regressed"), (-0.3, "improved")])
def test_a_real_change_is_found_among_100_benchmarks(simulate, change, verdict):
    assert [simulate([change], family=100)[0].verdict for _ in range(20)] == [verdict] * 20


def test_only_an_open_answer_gets_more_processes(simulate):
    clear, close = simulate([0.5, 0.03], spread=0.01)
    assert len(clear.ratios) == LOOKS[0] < len(close.ratios)


def test_more_benchmarks_widen_each_interval(simulate):
    def width(family):
        rows = [simulate([0.9], family=family)[0] for _ in range(20)]
        return sum(row.change.high - row.change.low for row in rows)

    assert width(100) > 1.5 * width(1)


def test_too_much_noise_or_too_little_time_is_inconclusive(simulate):
    (noisy,), (hurried,) = simulate([0.03], spread=0.3), simulate([0.03], spread=0.05, seconds=0)
    assert noisy.verdict == hurried.verdict == Verdict.INCONCLUSIVE
    assert (len(noisy.ratios), len(hurried.ratios)) == (LOOKS[-1], LOOKS[0])


def test_the_same_binary_never_regresses(simulate):
    noisy, slower = simulate([0], spread=0.3, same_binary=True) + simulate([0.5], same_binary=True)
    assert (noisy.verdict, len(noisy.ratios)) == (Verdict.OK, LOOKS[0])
    assert slower.verdict == Verdict.INCONCLUSIVE


def test_a_crash_fails_that_benchmark_and_a_dead_clock_decides_nothing(simulate):
    def run(one, number):
        if one.name == "crash":
            raise Failure("the driver stopped")

    duels = [Duel(name, Benchmark(), Benchmark(), False) for name in ("crash", "dead")]
    assert [row.verdict for row in settle(duels, run, TOLERANCE, 1000)] == [Verdict.FAILED, Verdict.INCONCLUSIVE]


def test_time_off_the_core_and_backward_samples_are_left_out():
    lines = ["clock tsc ticks", "passes 2", "turn 0 0 110 1", "turn 1 0 400 0.25", "turn 1 9 8 1", "turn 0 0 999 1"]
    found = reading(lines, 1, Benchmark(work=5))
    assert (found.log_ratio, found.base_time) == (pytest.approx(math.log(1.1)), 10)


def test_a_clock_that_drifts_does_not_choose_the_winner():
    real = driver_recipe(GCC)
    sources = [path for path in real.sources if path.name != "clock.c"] + [Path(__file__).with_name("drifting_clock.c")]
    changes = {"scheme": "drifting", "sources": sources, "source_digest": c_digest(sources), "flags": ["-O0"]}
    one = case("chacha20", "openssl")
    binaries = [driver().locate(recipe) / BINARY for recipe in (real.model_copy(update=changes), choose(one).recipe)]
    script = [open_command(0, one.typed_parameters()), *case_commands(workload(one))] * 2 + ["duel 1 10000000"]
    lines = driver().sandbox.run(binaries, "\n".join(script)).stdout.splitlines()
    times = [int(line.split()[3]) - int(line.split()[2]) for line in lines if line.startswith("turn")]
    half = len(times) // 2
    assert sum(times[half:]) > 1.05 * sum(times[:half])  # what all of A before all of B would report
    assert abs(reading(lines, 0, Benchmark()).log_ratio) < 0.001

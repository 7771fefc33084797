"""Times the cases of an experiment that passed verification."""

import json
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from noisebench.build import Recipe
from noisebench.cases import Choice, Experiment, baselines, choose
from noisebench.driver import Driver, case_commands, checked, open_command, pin_command
from noisebench.errors import Failure
from noisebench.files import cache_folder, timing_alone
from noisebench.profiling import profile
from noisebench.provenance import provenance
from noisebench.records import Clock, Measurement, Subject, Timings, Usage
from noisebench.sandbox import Sandbox
from noisebench.scheme import Workload
from noisebench.stats import elapsed, median_interval, time_ratio
from noisebench.verify import verify, workload

COMMAND_BYTES = 4 << 20
COMMAND_OPERATIONS = 100


@dataclass
class _Timed:
    choice: Choice
    recipe: Recipe
    load: Workload
    result: Measurement

    def commands(self, library: int) -> list[str]:
        one = self.choice.case
        return [open_command(library, one.typed_parameters(), one.threads), *case_commands(self.load)]


def _in_process(driver: Driver, experiment: Experiment, timed: Sequence[_Timed]) -> tuple[Clock, Usage | None]:
    recipes = {one.recipe.name: one.recipe for one in timed}
    commands = [pin_command()]
    for one in timed:
        commands += one.commands(list(recipes).index(one.recipe.name))
    commands.append(f"measure {experiment.rounds} {1000 * experiment.sample_microseconds}")
    command, folders = driver.invocation(recipes.values())
    done, usage = driver.sandbox.run_accounted(command, "\n".join(commands), reads=folders)

    lines = defaultdict(list)
    for kind, *words in map(str.split, checked(done)):
        lines[kind].append(words)
    for index, passes in lines["passes"]:
        timed[int(index)].result.work = int(passes) * timed[int(index)].load.work
    for index, start, end, nanoseconds in lines["sample"]:
        timed[int(index)].result.samples.append(elapsed(int(start), int(end)))
        timed[int(index)].result.nanoseconds.append(int(nanoseconds))
    chains = [(int(cycles), elapsed(int(start), int(end))) for cycles, start, end in lines["chain"]]
    ((name, unit),) = lines["clock"]
    clock = {
        "name": name,
        "unit": unit,
        "refused": [" ".join(words) for words in lines["refused"]],
        "cycles_per_unit": median_interval(cycles / spent for cycles, spent in chains if spent),
    }
    return Clock.model_validate(clock), usage


def _whole_commands(driver: Driver, experiment: Experiment, timed: Sequence[_Timed]) -> tuple[Clock, None]:
    """Each case as a process of its own: start-up, key set-up and a fixed amount of work."""
    with tempfile.TemporaryDirectory(dir=cache_folder()) as temporary:
        scratch, runs, reads = Path(temporary), [], []
        for index, one in enumerate(timed):
            passes = max(1, (COMMAND_BYTES if one.load.per_byte else COMMAND_OPERATIONS) // one.load.work)
            one.result.work = passes * one.load.work
            (scratch / f"{index}.txt").write_text("\n".join([pin_command(), *one.commands(0), f"repeat {passes}"]))
            command, folders = driver.invocation([one.recipe])
            reads += folders
            hyperfine = ["hyperfine", "--shell=none", "--warmup=1", f"--runs={experiment.rounds}", "--style=none"]
            hyperfine += [f"--input={scratch}/{index}.txt", f"--export-json={scratch}/{index}.json"]
            runs.append(shlex.join([*hyperfine, shlex.join(command)]))
        shell = ["bash", "-c", " && ".join(runs)]
        checked(driver.sandbox.run(shell, reads=reads, writes=[scratch]))
        for index, one in enumerate(timed):
            seconds = json.loads((scratch / f"{index}.json").read_text())["results"][0]["times"]
            one.result.samples, one.result.nanoseconds = seconds, [1e9 * second for second in seconds]
    return Clock(name="hyperfine", unit="s"), None


def _summarise(results: Sequence[Measurement], interleaved: bool) -> None:
    by_key = {result.key: result for result in results}
    for result in results:
        result.time = median_interval(result.samples) * (1 / result.work)
        result.time_ns = median_interval(result.nanoseconds) * (1 / result.work)
        for field, baseline in zip(("vs_chacha20", "vs_aes"), baselines(), strict=True):
            if interleaved and (other := by_key.get(baseline.key)):
                setattr(result, field, time_ratio(result, other))


def measure(driver: Driver, experiment: Experiment, choices: Sequence[Choice], subjects: Sequence[Subject]) -> Timings:
    """`subjects` are the verifications of `choices`. Those that did not pass are carried over, untimed."""
    if driver.compiler.emulator() or driver.compiler.simde:
        raise Failure("emulated code is never timed")
    results = [Measurement(**dict(subject)) for subject in subjects]
    timed = []
    for choice, result in zip(choices, results, strict=True):
        if choice.recipe and result.status == "ok":
            if driver.build_record(choice.recipe) != result.build or choice.case.key != result.key:
                raise Failure(f"{choice.case.key}: the binary is not the one that was verified")
            load = workload(choice.case)
            result.per = "byte" if load.per_byte else "op"
            timed.append(_Timed(choice, choice.recipe, load, result))
    driver.invocation([])  # a build takes the lock too, so the driver's must come first
    with timing_alone():
        clock, usage = (_whole_commands if experiment.whole_commands else _in_process)(driver, experiment, timed)
        for one in timed:
            if experiment.profile_samples and one.choice.case.threads == 1 and one.choice.case not in baselines():
                p = one.choice.case.typed_parameters()
                one.result.profile = profile(driver, one.recipe, p, one.load, experiment.profile_samples)
    _summarise([one.result for one in timed], interleaved=not experiment.whole_commands)
    return Timings(
        experiment=experiment.name,
        provenance=provenance(driver.sandbox),
        clock=clock,
        usage=usage,
        measurements=results,
    )


def verify_and_measure(experiment: Experiment, sandbox: Sandbox) -> Timings:
    """Outside the workflow, with builds from the cache."""
    driver, choices = Driver.cached(sandbox), [choose(one) for one in experiment.cases]
    return measure(driver, experiment, choices, verify(driver, choices))

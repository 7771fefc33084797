"""The job that builds, verifies and times a batch of sets, all on one machine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from noisebench import catalog
from noisebench.cases import Case, Experiment, baselines, case, choose
from noisebench.catalog import Manifest
from noisebench.driver import Driver
from noisebench.evaluate.jobs import SetsJob, Task
from noisebench.files import PACKAGE
from noisebench.fingerprint import COMMON, c_digest, python_digest, sha256
from noisebench.measure import verify_and_measure
from noisebench.provenance import this_machine
from noisebench.records import Timings
from noisebench.sandbox import Sandbox
from noisebench.verify import expectations


def _build_digest(manifest: Manifest, impl: str) -> str:
    """Of every build that might be chosen, since the choice is made where the job runs."""
    kinds = [one for kind, one in manifest.implementations.items() if kind in (impl, "ref")]
    names = [name for one in kinds for group in (one.sources, *one.isa_sources.values()) for name in group]
    sources = [path for name in names if (path := manifest.folder / name).is_file()]
    return f"{kinds} {c_digest(sources)} {python_digest(manifest.model_file)}"


class TimeSets(SetsJob):
    stage: Literal["measure"] = "measure"
    impl: str
    sandbox: Sandbox

    @staticmethod
    def digest(manifest: Manifest, impl: str, sandbox: Sandbox, profile: str | None) -> str:
        """A profile may send the jobs to other machines than this one."""
        parts = [_build_digest(manifest, impl), impl, sandbox.image or sandbox.prefix.name]
        parts += [_build_digest(catalog.manifest(one.scheme), one.impl) for one in baselines()]
        parts += [c_digest([*(COMMON / "driver").glob("*.c"), COMMON / "CMakeLists.txt"])]
        parts += [python_digest(PACKAGE / "measure.py"), this_machine().model_dump_json(), profile or "local"]
        return sha256(" ".join(parts))

    def _cases(self, task: Task) -> list[Case]:
        return [case(self.scheme, self.impl, operation, task.parameters) for operation in task.operations]

    def _time(self, tasks: Sequence[Task]) -> Timings:
        cases = [one for task in tasks for one in self._cases(task)]
        return verify_and_measure(Experiment.of("evaluate", cases), self.sandbox)

    def _share(self, timings: Timings, task: Task) -> Timings:
        """A set's own measurements, in the order of its operations, and then the baselines'."""
        by_key = {one.key: one for one in timings.measurements}
        own = [by_key[one.key] for one in [*self._cases(task), *baselines()]]
        return timings.model_copy(update={"measurements": own})

    def prepare(self) -> None:
        for one in [*(self._cases(task)[0] for task in self.tasks), *baselines()]:
            expectations(one.scheme, one.typed_parameters(), 0)
            if recipe := choose(one).recipe:
                Driver.cached(self.sandbox).invocation([recipe])

    def record(self, task: Task) -> Timings:
        return self._share(self._time([task]), task)

    def work(self, out: Path) -> None:
        """Together if that goes well. One set's crash fails all that share its process, so those run again alone."""
        alone = list(self.tasks)
        if len(alone) > 1:
            try:
                together = self._time(self.tasks)
            except Exception:  # `each` meets it again, and records it for the set that raises it
                return self.each(out, alone)
            for task in self.tasks:
                share = self._share(together, task)
                if all(one.status != "failed" for one in share.measurements):
                    share.save(out / task.result)
                    alone.remove(task)
        return self.each(out, alone)

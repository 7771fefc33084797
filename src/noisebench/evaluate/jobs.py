"""The jobs of an evaluation. Each takes a batch of sets, and leaves a record for every set."""

import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from noisebench.errors import NoisebenchError
from noisebench.files import write_atomically
from noisebench.job import Job
from noisebench.parameters import Value
from noisebench.records import Record


class Task(BaseModel):
    parameters: dict[str, Value]
    operations: list[str] = []
    result: Path  # in the output folder; its name is a digest of all that it depends on

    @property
    def failure(self) -> Path:
        """Holds the cause if there is no result. The next run tries again."""
        return self.result.with_suffix(".failed")


class SetsJob(Job):
    stage: Literal["estimate", "measure", "hardware", "gpu"]
    scheme: str
    tasks: list[Task] = Field(default=[])

    def record(self, task: Task) -> Record:
        raise NotImplementedError

    def prepare(self) -> None:
        """Fills caches for `work`, while other jobs may still run."""

    def each(self, out: Path, tasks: Sequence[Task]) -> None:
        for task in tasks:
            try:
                self.record(task).save(out / task.result)
            except NoisebenchError as error:
                write_atomically(out / task.failure, str(error))
            except Exception as error:  # a user's own model may raise anything, and one set must not stop the rest
                write_atomically(out / task.failure, f"{error!r}\n\n{traceback.format_exc()}")

    def work(self, out: Path) -> None:
        self.each(out, self.tasks)

    def run(self, output: Path) -> None:
        self.work(Path())
        output.touch()

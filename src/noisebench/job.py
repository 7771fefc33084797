"""A workflow job. `python -m noisebench.job DESCRIPTION OUTPUT` runs one, in the output folder."""

import json
import pkgutil
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_json

from noisebench import layout
from noisebench.errors import NoisebenchError
from noisebench.files import PACKAGE, write_if_changed
from noisebench.provision import ENVS

# What a rule's shell runs. Compilers and implementations are started through noisebench.sandbox, in Docker or on the
# host. So the rules' `conda:` lines only name the pins, and --software-deployment-method is not needed.
RUN_JOB = shlex.join(["env", f"PYTHONPATH={PACKAGE.parent}", sys.executable, "-P", "-m", "noisebench.job"])


class Job(BaseModel):
    """Its fields describe it whole, so a result is stale exactly when one of them changes."""

    stage: str  # its folder under jobs/
    source_digest: str  # of the code that does the job, and of all that it imports

    def run(self, output: Path) -> None:
        raise NotImplementedError

    def description(self) -> str:
        kind = f"{type(self).__module__}:{type(self).__qualname__}"
        return to_json({"kind": kind} | self.model_dump(mode="json"), indent=1).decode() + "\n"


def write_jobs(out: Path, jobs: Mapping[Path, tuple[Job, Sequence[Path]]]) -> None:
    """Each job's description, the results that each needs, and the pins that they all run with."""
    for description, (job, _) in jobs.items():
        write_if_changed(out / description, job.description())
    inputs = {str(description): list(map(str, needs)) for description, (_, needs) in jobs.items()}
    write_if_changed(out / layout.INPUTS, json.dumps(inputs))
    for pins in ENVS.iterdir():
        write_if_changed(out / layout.PINS / pins.name, pins.read_text())


def inputs_by_job() -> dict[str, list[str]]:
    """What `write_jobs` left in this folder. A cluster's node reads this, and does not plan the run again."""
    inputs: dict[str, list[str]] = json.loads(layout.INPUTS.read_bytes())
    return inputs


def main(description: Path, output: Path) -> None:
    fields = json.loads(description.read_bytes())
    try:
        pkgutil.resolve_name(fields.pop("kind")).model_validate(fields).run(output)
    except NoisebenchError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

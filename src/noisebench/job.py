"""A workflow job. `python -m noisebench.job DESCRIPTION OUTPUT` runs one, in the output folder."""

import json
import pkgutil
import sys
from pathlib import Path

from pydantic import BaseModel

from noisebench.errors import NoisebenchError


class Job(BaseModel):
    """Its fields describe it whole, so a result is stale exactly when one of them changes."""

    stage: str  # its folder under jobs/
    source_digest: str  # of the code that does the job, and of all that it imports

    def run(self, output: Path) -> None:
        raise NotImplementedError

    def description(self) -> str:
        kind = f"{type(self).__module__}:{type(self).__qualname__}"
        return json.dumps({"kind": kind} | self.model_dump(mode="json"), indent=1) + "\n"


def main(description: Path, output: Path) -> None:
    fields = json.loads(description.read_bytes())
    try:
        pkgutil.resolve_name(fields.pop("kind")).model_validate(fields).run(output)
    except NoisebenchError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

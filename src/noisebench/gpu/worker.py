"""`python -m noisebench.gpu.worker BACKEND`, in the tool environment: a task comes in, and its record goes out."""

import json
import sys

from noisebench.gpu.sitting import sit
from noisebench.gpu.task import Task

if __name__ == "__main__":
    # On a line of its own, since a driver may print too.
    print("\n" + json.dumps(sit(sys.argv[1], Task(**json.load(sys.stdin)))))

"""Snakemake's command line, less the limit on jobs a second, which it has no option to lift.

With that limit, every finished job leaves behind a timer that wakes the scheduler each second for as long as any job
waits. After a hundred jobs it takes much of a core, beside the job that is being timed.

It starts only once something comes on standard input, so that its caller can plan while it loads.
"""

import atexit
import gc
import sys

from snakemake import cli
from snakemake.exceptions import print_exception

if __name__ == "__main__":
    atexit.register(gc.freeze)  # as in `main`
    try:
        parser, arguments = cli.parse_args(None)
        arguments.max_jobs_per_timespan = None
        sys.exit(not (sys.stdin.read() and cli.args_to_api(arguments, parser)))
    except Exception as error:
        print_exception(error)
        sys.exit(1)

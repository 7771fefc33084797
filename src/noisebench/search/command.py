"""A whole search in one process, for the command line and the Python API. It prints nothing."""

from noisebench.cases import Experiment
from noisebench.measure import verify_and_measure
from noisebench.options import Containers
from noisebench.sandbox import Sandbox
from noisebench.search import ESTIMATE_SECONDS, FINALISTS
from noisebench.search.answer import Answer
from noisebench.search.goal import Goal
from noisebench.search.prune import Progress, prune

ROUNDS = 201


def search(
    goal: Goal,
    containers: Containers = Containers.AUTO,
    finalists: int = FINALISTS,
    progress: Progress = lambda text: None,
    seconds: float = ESTIMATE_SECONDS,
) -> Answer:
    shortlist = prune(goal, finalists, seconds, progress)
    if not shortlist.finalists:
        return Answer(shortlist, None)
    cases = [shortlist.goal.case(one.estimate.parameters) for one in shortlist.finalists]
    experiment, sandbox = Experiment.of("search", cases, rounds=ROUNDS), Sandbox.prepare(containers)
    progress(f"Building, verifying and timing {len(cases)} finalists")
    return Answer(shortlist, verify_and_measure(experiment, sandbox))

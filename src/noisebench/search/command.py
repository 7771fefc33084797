"""A whole search in one process, for the command line and the Python API. It prints nothing."""

from noisebench.cases import Experiment, choose
from noisebench.driver import Driver
from noisebench.measure import measure
from noisebench.options import Containers
from noisebench.sandbox import Sandbox
from noisebench.search import ESTIMATE_SECONDS, FINALISTS
from noisebench.search.answer import Answer
from noisebench.search.goal import Goal
from noisebench.search.prune import Progress, prune
from noisebench.verify import verify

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
    experiment = Experiment.of("search", cases).model_copy(update={"rounds": ROUNDS})
    choices = [choose(one) for one in experiment.cases]
    driver = Driver.cached(Sandbox.prepare(containers))
    progress(f"Building and verifying {len(cases)} finalists")
    subjects = verify(driver, choices)
    progress("Measuring")
    return Answer(shortlist, measure(driver, experiment, choices, subjects))

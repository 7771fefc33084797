"""Where results lie, relative to an output folder. The rules in workflows/ name the same paths."""

from pathlib import Path

DEFAULT_OUT = Path("results")
REFERENCE = DEFAULT_OUT / "reference"  # in a checkout: the recorded run, which is no part of a user's
CHAPTERS = Path("chapters")
INPUTS = Path("jobs", "inputs.json")
PINS = Path("pins")
LOCK = Path(".noisebench.lock")


def job(stage: str, *names: str) -> Path:
    return Path("jobs", f"{'/'.join([stage, *names])}.json")


def build_folder(name: str) -> Path:
    return Path("builds", name)


def verification(paper: str, experiment: str) -> Path:
    return Path("verifications", paper, f"{experiment}.json")


def timings(paper: str, experiment: str) -> Path:
    return Path("timings", paper, f"{experiment}.json")


def computation(paper: str, name: str) -> Path:
    return Path("computations", paper, f"{name}.json")


def result(stage: str, *names: str) -> Path:
    """Of a job that estimates, attacks or runs under Sage."""
    folder = {"estimate": "estimates", "sweep": "attacks", "target": "targets", "exact": "exact"}[stage]
    return Path(folder, f"{'/'.join(names)}.json")


def chapter(paper: str) -> Path:
    return CHAPTERS / f"{paper}.json"

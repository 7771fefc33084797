"""What a scheme's search.py defines: the sets to try, their sizes, and what else a set must satisfy."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from pydantic import BaseModel

from noisebench import catalog
from noisebench.catalog import Manifest
from noisebench.parameters import Value
from noisebench.scheme import P
from noisebench.search.goal import Goal

# Changes to the main set. From one rung to the next, security rises and work does not fall.
Ladder = Iterable[Mapping[str, Value]]


def ladder(name: str, values: Iterable[Value], **others: Value) -> Ladder:
    return ({name: value, **others} for value in values)


class Sizes(BaseModel):
    """From the specification, and so modelled. None where the scheme declares none."""

    key_bytes: int | None = None
    output_bytes: int | None = None
    memory_bytes: int | None = None  # the expanded key and one working state, packed. An implementation may hold more.


@dataclass(frozen=True)
class Question:
    """One that `reproduce` answers in the chapter of the scheme's paper."""

    text: str
    goals: Sequence[tuple[Goal, str]]  # each with the named set that its answer is compared with


class Space(Generic[P]):
    description = ""  # the ranges that the ladders cover, and what the sizes are of
    caveat = ""  # what the estimate leaves out
    operation = ""  # what is timed, if not the manifest's first operation
    questions: Sequence[Question] = ()

    def ladders(self) -> Iterable[Ladder]:
        """Neighbours should follow one another: each ladder is first tried at the height of the last one's answer."""
        raise NotImplementedError

    def work(self, p: P, operation: str) -> float:
        """A rough cost, in any unit, for a byte or a call. It only picks the finalists, and is never reported."""
        return 0

    def sizes(self, p: P) -> Sizes:
        return Sizes()

    def objection(self, p: P, security: float) -> str | None:
        """The requirement, besides the level, that the set fails. The words must not depend on the set."""
        return None


class NamedSets(Space[Any]):
    def __init__(self, manifest: Manifest) -> None:
        self.sets = manifest.named_sets
        self.description = f"only its {len(self.sets)} named sets, since {manifest.name} declares no search space"

    def ladders(self) -> Iterator[Ladder]:
        return ([{"set": name}] for name in self.sets)


def space_of(manifest: Manifest) -> Space[Any]:
    space: Space[Any] = catalog.load(manifest.folder, manifest.search) if manifest.search else NamedSets(manifest)
    return space

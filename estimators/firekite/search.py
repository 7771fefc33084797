"""The searches for clean windows. Each tries its windows in an order that the parameters alone decide."""

import math
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from noisebench import machine
from noisebench.build import BINARY, Compiler, Recipe, cached_build
from noisebench.errors import Failure
from noisebench.estimators.attack import Setting
from noisebench.fingerprint import c_digest
from noisebench.impls.firekite.model import to_bytes
from noisebench.parameters import Value
from noisebench.sandbox import Sandbox

from .gf2 import cut
from .keystream import Keystream
from .multi_block_cost import MultiBlock
from .relation import Hit, find_relation

ISAS = ("avx2", "portable")  # best first
MAX_GROUP = 512  # as in search.c
LANES = 256
# The work of one call of the program, in trials times T^2. It doubles from the first figure, so that a toy instance
# ends early, to the second, which takes about a second.
FIRST_CALL, LONGEST_CALL = 2**32, 2**40
GIVE_UP = 10  # the search of a generated keystream ends where the chance that it has no clean windows is e^-GIVE_UP


class Search(ABC):
    def __init__(self, plan: MultiBlock, setting: Setting) -> None:
        self.plan, self.setting = plan, setting
        self.deadline = time.monotonic() + setting.seconds
        self.trials = 0
        self.timed_out = False
        self.child_seconds = 0.0

    @abstractmethod
    def blocks_needed(self) -> int:
        """To be all but sure of a hit."""

    @abstractmethod
    def hits(self, keystream: Keystream, limit: int) -> Generator[Hit, None, None]:
        """Among the first `limit` blocks, until those or the time run out."""

    def details(self) -> dict[str, Value]:
        return {}

    def _report_progress(self) -> None:
        self.setting.progress(self.trials * 2**-self.plan.log2_trials)

    def _in_time(self) -> bool:
        self.timed_out |= time.monotonic() >= self.deadline
        return not self.timed_out


class TripleSearch(Search):
    """Three fresh blocks at a time, with an order basis for each trial."""

    def blocks_needed(self) -> int:
        return 3 * math.ceil(2 * GIVE_UP * 2 ** min(self.plan.log2_trials, 64) / len(self.plan.offsets))

    def hits(self, keystream: Keystream, limit: int) -> Generator[Hit, None, None]:
        window = self.plan.window
        for first in range(0, limit, 3):
            if len(blocks := keystream.blocks(first, first + 3)) < 3:
                return
            for offset in self.plan.offsets:
                if not self._in_time():
                    return
                self.trials += 1
                if find_relation([cut(block, offset, window) for block in blocks], window, self.plan.p.m):
                    yield Hit((first, first + 1, first + 2), offset, self.trials)
            self._report_progress()


def recipe(isa: str, compiler: Compiler) -> Recipe:
    sources = [Path(__file__).resolve().with_name("search.c")]
    return Recipe(
        scheme="firekite-two-block",
        impl="",
        isa=isa,
        output="search",
        sources=sources,
        source_digest=c_digest(sources),
        flags=compiler.flags(isa),
        compiler=compiler,
    )


@dataclass(frozen=True)
class Tile:
    """Each anchor with each partner, at each offset. If the two ranges are the same, each pair once."""

    anchors: range
    partners: range
    offsets: range

    def text(self, keystream: Keystream, window: int) -> str:
        groups = [self.anchors, range(0) if self.partners == self.anchors else self.partners]
        start, bits = self.offsets[0], self.offsets[-1] - self.offsets[0] + window
        lines = [f"{len(groups[0])} {len(groups[1])} {len(self.offsets)} {self.offsets.step}"]
        for group in groups:
            lines += [to_bytes(cut(y, start, bits), bits).hex() for y in keystream.blocks(group.start, group.stop)]
        return "\n".join([*lines, ""])


@dataclass(frozen=True)
class Answer:
    hits: list[Hit]  # with the trials counted from the start of the call
    finished: bool
    trials: int
    cpu_seconds: float


class PairSearch(Search):
    """All pairs of blocks, by search.c: one process for each core, whose answers are read in order."""

    def __init__(self, plan: MultiBlock, setting: Setting, build: Recipe | None = None) -> None:
        self.build = build or recipe(next(isa for isa in ISAS if not machine.why_not(isa)), Compiler())
        self.sandbox = Sandbox.prepare(setting.containers)
        self.folder = cached_build(self.build, self.sandbox)
        super().__init__(plan, setting)  # the budget starts after the build
        self.all_trials = 0  # with those that other cores made beyond the last hit
        # Groups are small enough that a hit is not expected among the first two.
        self.group = min(MAX_GROUP, 2 ** min(64, max(1, math.floor(plan.log2_data) - 1)))

    def blocks_needed(self) -> int:
        """With x clean windows expected at each of W offsets, no offset has two with probability (e^-x (1 + x))^W."""
        each = GIVE_UP / len(self.plan.offsets)
        expected = each + math.sqrt(2 * each)  # x - ln(1 + x) is at least `each` here
        return math.ceil(expected * 2 ** min(self.plan.log2_trials / 2, 64)) + self.group

    def details(self) -> dict[str, Value]:
        speed = {"microseconds_per_trial": round(1e6 * self.child_seconds / self.all_trials, 3)} if self.trials else {}
        return {"isa": self.build.isa, "search_cpu_seconds": round(self.child_seconds, 2), **speed}

    def _group_pairs(self, keystream: Keystream, limit: int) -> Iterator[tuple[range, range]]:
        """Each new group with all before it, so that little keystream is read. Pairs within a group leave lanes idle,
        and come last."""
        groups: list[range] = []
        for first in range(0, limit, self.group):
            if not (size := len(keystream.blocks(first, first + self.group))):
                break
            yield from ((range(first, first + size), earlier) for earlier in groups)
            groups.append(range(first, first + size))
        yield from zip(groups, groups, strict=True)

    def _work(self, anchors: range, offsets: int) -> int:
        return len(anchors) * max(self.group, LANES) * offsets * self.plan.window**2

    def _tiles(self, keystream: Keystream, limit: int) -> Iterator[Tile]:
        """If the keystream runs out, the offsets between those of the plan follow: the halves, then the quarters."""
        planned = self.plan.offsets
        for shift in dict.fromkeys(planned.step * quarters // 4 for quarters in (0, 2, 1, 3)):
            offsets = range(shift, planned.stop, planned.step)
            for anchors, partners in self._group_pairs(keystream, limit):
                most = max(1, LONGEST_CALL // 4 // self._work(anchors, 1))
                yield from (Tile(anchors, partners, offsets[i : i + most]) for i in range(0, len(offsets), most))

    def _calls(self, keystream: Keystream, limit: int) -> Iterator[list[Tile]]:
        tiles: list[Tile] = []
        work, enough = 0, FIRST_CALL
        for tile in self._tiles(keystream, limit):
            tiles.append(tile)
            work += self._work(tile.anchors, len(tile.offsets))
            if work >= enough:
                yield tiles
                tiles, work, enough = [], 0, min(2 * enough, LONGEST_CALL)
        if tiles:
            yield tiles

    def call(self, tiles: list[Tile], text: str) -> Answer:
        arguments = self.plan.p.m, self.plan.window, self.deadline - time.monotonic()
        command = [*self.build.compiler.emulator(), str(self.folder / BINARY), *map(str, arguments)]
        done = self.sandbox.run(command, text, reads=[self.folder])
        if done.returncode:
            raise Failure(f"the search stopped with status {done.returncode}: {done.stderr.strip()[:4000]}")
        *lines, (ending, trials, seconds) = map(str.split, done.stdout.splitlines())
        hits = []
        for line in lines:
            so_far, number, offset, anchor, partner = map(int, line[1:])
            tile = tiles[number]
            hits.append(Hit((tile.anchors[anchor], tile.partners[partner]), tile.offsets[offset], so_far))
        return Answer(hits, ending == "finished", int(trials), float(seconds))

    def _account(self, running: Future[Answer]) -> Answer:
        answer = running.result()
        self.all_trials += answer.trials
        self.child_seconds += answer.cpu_seconds
        return answer

    def hits(self, keystream: Keystream, limit: int) -> Generator[Hit, None, None]:
        index, shards = self.setting.shard
        calls = islice(self._calls(keystream, limit), index, None, shards)
        running: deque[Future[Answer]] = deque()
        with ThreadPoolExecutor(self.setting.cores) as pool:
            try:
                while not (self.timed_out or self.setting.called_off()):
                    # With several cores, calls wait in the queue, so that no core idles behind a slow one.
                    for tiles in islice(calls, 2 * self.setting.cores - 1 - len(running)):
                        text = "".join(tile.text(keystream, self.plan.window) for tile in tiles)
                        running.append(pool.submit(self.call, tiles, text))
                        if time.monotonic() >= self.deadline:
                            break
                    if not running:
                        return
                    answer, before = self._account(running.popleft()), self.trials
                    self.trials += answer.trials
                    self._report_progress()
                    for hit in answer.hits:
                        yield Hit(hit.blocks, hit.offset, before + hit.trials)
                        if not self._in_time():
                            return
                    self.timed_out = not answer.finished
            finally:
                for started in [one for one in running if not one.cancel()]:
                    self._account(started)

"""The key recoveries from two and from three blocks: their instances, and the judge of their answers."""

import math
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import ClassVar, Self, TypeVar

from pydantic import model_validator

from noisebench import catalog
from noisebench.errors import InputError
from noisebench.estimators.attack import Attack, Attempt, Setting
from noisebench.impls.firekite.model import FirekiteModel, to_bytes
from noisebench.impls.firekite.parameters import FirekiteParameters
from noisebench.options import Effort
from noisebench.parameters import Parameters, Value

from .completion import Recovered, blocks_wanted, complete
from .gf2 import cut
from .keystream import HELD_BACK, MAX_BLOCKS, Keystream, blocks_of, from_file, generated
from .multi_block_cost import MultiBlock
from .search import PairSearch, Search, TripleSearch

MIN_ROWS, MAX_ROWS = 16, 512
MIN_FILE_BLOCKS = 32
INDEX_MARGIN = 10  # completion confuses two indices that follow the same m - 1 key bits: one key in 2^10, at most


class Instance(Parameters):
    m: int
    n: int
    k: int
    blocks: ClassVar[int]

    @model_validator(mode="after")
    def _rules(self) -> Self:
        if not MIN_ROWS <= self.m <= MAX_ROWS:
            raise ValueError(f"m must be from {MIN_ROWS} to {MAX_ROWS}")
        plan = self.plan
        if not plan.fits:
            raise ValueError(f"a block has {plan.p.output_bits} bits, and the attack needs a window of {plan.window}")
        if 5 * self.k * plan.p.log_n > 2 * self.n:
            raise ValueError("k log2(n) must be at most 0.4 n, or the state cannot be recovered")
        if self.m < 2 * math.log2(self.k) + INDEX_MARGIN:
            raise ValueError(f"m must be at least 2 log2(k) + {INDEX_MARGIN}, or noise indices cannot be told apart")
        return self

    @property
    def cipher(self) -> FirekiteParameters:
        return FirekiteParameters.read(self.values())

    @property
    def plan(self) -> MultiBlock:
        return MultiBlock(self.cipher, self.blocks)


class TwoBlockInstance(Instance):
    m: int = 128
    n: int = 4096
    k: int = 54
    blocks = 2


class ThreeBlockInstance(Instance):
    m: int = 48
    n: int = 1024
    k: int = 16
    blocks = 3


@dataclass(frozen=True)
class Outcome:
    recovered: Recovered | None
    trials: int
    hits: int


def recover(search: Search, keystream: Keystream, limit: int) -> Outcome:
    """The attack itself, on public data: the first hit that completes."""
    tried = 0
    with closing(search.hits(keystream, limit)) as hits:
        for tried, hit in enumerate(hits, 1):
            if recovered := complete(hit, search.plan.window, keystream, search.plan.p):
                return Outcome(recovered, hit.trials, tried)
    return Outcome(None, search.trials, tried)


def predicts(recovered: Recovered, keystream: Keystream, p: FirekiteParameters) -> bool:
    """Whether the key and the state give the blocks that follow those which they were recovered from."""
    model = FirekiteModel(p)
    model.load_key(to_bytes(recovered.key, p.b))
    model.load_state(to_bytes(recovered.state, p.state_bits))
    return list(islice(blocks_of(model.stream, p.output_bits), HELD_BACK)) == keystream.following(recovered.blocks)


P = TypeVar("P", bound=Instance)


class KeyRecovery(Attack[P]):
    search: type[Search]
    size = "m"
    control = "The same parameters with a random matrix, whose rows are not rotations of one another."
    reads_keystream = True

    def mount(self, p: P, setting: Setting) -> Attempt:
        cipher, bits = p.cipher, p.cipher.output_bits
        if setting.keystream:
            with from_file(setting.keystream, cipher) as blocks:
                keystream = Keystream(blocks, bits)
                if len(keystream.blocks(0, MIN_FILE_BLOCKS)) < MIN_FILE_BLOCKS:
                    least = (MIN_FILE_BLOCKS + HELD_BACK) * bits // 8
                    raise InputError(f"--keystream {setting.keystream}: too short; give far more than {least} bytes")
                return self._judged(self.search(p.plan, setting), keystream, None)
        search = self.search(p.plan, setting)
        hidden = cipher.model_copy(update={"matrix": "random"}) if setting.control else cipher
        key, blocks = generated(hidden, Random(f"{setting.seed} {p}"))
        return self._judged(search, Keystream(blocks, bits), key)

    def _judged(self, search: Search, keystream: Keystream, hidden_key: int | None) -> Attempt:
        p, started = search.plan.p, time.process_time()
        outcome = recover(search, keystream, MAX_BLOCKS if hidden_key is None else search.blocks_needed())
        details: dict[str, Value] = {"window_bits": search.plan.window, "hits_tried": outcome.hits, **search.details()}
        key = None
        if (found := outcome.recovered) and predicts(found, keystream, p):
            used = min(p.b, p.n + p.m - 1)  # M holds no other bit of the key
            if hidden_key is None or found.key == cut(hidden_key, 0, used):
                key = to_bytes(found.key, p.b).hex()
                details |= {"keystream_bytes": -(-found.blocks * p.output_bits // 8), "key_bits": used}
                details |= {"key_bits_that_the_cipher_ignores": p.b - used} if used < p.b else {}
        elif hidden_key is None and not search.timed_out:
            size = max(search.blocks_needed(), blocks_wanted(p)) * p.output_bits // 8
            details["advice"] = f"check m, n and k, and that the file starts on a block; {size} bytes should be enough"
        return Attempt(
            success=key is not None,
            status="timeout" if search.timed_out and not found else "finished",
            log2_trials=math.log2(outcome.trials) if outcome.trials else None,
            predicted_log2_trials=search.plan.log2_trials,
            cpu_seconds=time.process_time() - started + search.child_seconds,
            key=key,
            details=details,
        )

    def breaks(self, p: P) -> tuple[str, Parameters]:
        return "firekite", p.cipher


class TwoBlock(KeyRecovery[TwoBlockInstance]):
    parameters = TwoBlockInstance
    search = PairSearch
    splits = True
    trial = "pairs of windows"
    explanation = (
        "Two windows of T = 3m + 20 bits are both free of noise with probability (1 - T/n)^(2k), and the prediction is "
        "its inverse. Pairs share their blocks, so hits come in clusters, which should delay the first a little."
    )

    def sweep(self, effort: Effort) -> Iterable[tuple[TwoBlockInstance, int]]:
        sizes, seeds = ((48, 64, 80, 96, 112), 14) if effort == "quick" else ((64, 88, 112, 136, 160), 32)
        return [(TwoBlockInstance(m=m), seeds) for m in sizes]

    def targets(self, effort: Effort) -> Iterable[TwoBlockInstance]:
        if effort == "quick":
            return []
        sets = catalog.manifest("firekite").named_sets
        chosen = [row for name, row in sets.items() if name.startswith("80-") and int(row["n"]) >= 4096]
        return [TwoBlockInstance.read({name: row[name] for name in "mnk"}) for row in chosen]


class ThreeBlock(KeyRecovery[ThreeBlockInstance]):
    parameters = ThreeBlockInstance
    search = TripleSearch
    trial = "triples of windows"
    explanation = (
        "Three windows of T = 4 ceil(m/2) + 20 bits are all free of noise with probability (1 - T/n)^(3k), and the "
        "prediction is its inverse."
    )

    def sweep(self, effort: Effort) -> Iterable[tuple[ThreeBlockInstance, int]]:
        sizes, seeds = ((24, 32, 40, 48, 56), 16) if effort == "quick" else ((24, 36, 48, 60, 72), 64)
        return [(ThreeBlockInstance(m=m), seeds) for m in sizes]

"""Splits a long attack into jobs that a cluster runs side by side, and puts their records together again."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from noisebench.security_records import AttackRuns, Trial


def _one_search(shares: Sequence[Trial]) -> Trial:
    """The work is that of all shares together. It succeeded if one did, and is unfinished if none did and one is."""
    best = max(shares, key=lambda share: (share.attempt.success, share.attempt.status != "finished"))
    trials = sum(2**share.attempt.log2_trials for share in shares if share.attempt.log2_trials is not None)
    totals = {
        "log2_trials": math.log2(trials) if trials else None,
        "cpu_seconds": sum(share.attempt.cpu_seconds for share in shares),
    }
    return best.model_copy(update={"attempt": best.attempt.model_copy(update=totals)})


def _joined(shards: Sequence[AttackRuns]) -> AttackRuns:
    """A sweep's attempts were dealt out in turn. A single attempt is in every shard, which has a share of it."""
    attempts = defaultdict(list)
    for turn in zip_longest(*(shard.trials for shard in shards)):
        for trial in filter(None, turn):
            attempts[str(trial.parameters), trial.seed, trial.control].append(trial)
    trials = [shares[0] if len(shares) == 1 else _one_search(shares) for shares in attempts.values()]
    return shards[0].model_copy(update={"trials": trials, "shard_of": ""})


def merged(records: Iterable[AttackRuns]) -> list[AttackRuns]:
    wholes = defaultdict(list)
    for index, record in enumerate(records):
        wholes[record.shard_of or index].append(record)
    return [_joined(shards) if shards[0].shard_of else shards[0] for shards in wholes.values()]

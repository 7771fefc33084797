"""Firekite today: every attack that we know on its keystream, for any valid parameters."""

import math
from collections.abc import Iterable
from functools import partial

from noisebench.estimators.cost import Cost, Problem
from noisebench.impls.firekite.parameters import FirekiteParameters
from noisebench.options import CostModel

from . import levieil_fouque
from .birthday_cost import WORD_BITS, Tree, smallest_tree
from .multi_block_cost import COMPLETION_BLOCKS, DECODED_BLOCKS, MultiBlock, cheapest_multi_block, log2_clean

PAPER = "Bogos, Korolija, Locher and Vaudenay, Towards Efficient LPN-Based Symmetric Encryption"
JMN = "Johansson, Meier and Nguyen, Attacks on the Firekite Cipher (ePrint 2022/148)"
OURS = "docs/firekite-attacks.md; we found no publication of it"
JMN_DEPTH = 3  # sums of at most eight blocks
MAX_DEPTH = 12
JMN_MARGIN = 4
RUNNABLE_LOG2_TRIALS = 32  # under an hour on one core
# From the abstract. It is shown beside our figure, and enters no computation.
JMN_PUBLISHED_KEY_RECOVERY = {(216, 16384, 216): 69.87}

RECONSTRUCTION = (
    "A reconstruction from the abstract and the authors' demonstration code, without the full text; its list size and "
    "word size are those that give their published figures."
)
WORDS = f"An operation on a {WORD_BITS}-bit word counts as {WORD_BITS} bit operations."

_cost = partial(Cost, cost_model="bit operations")


def _inapplicable(name: str, source: str, why: str) -> Cost:
    return _cost(name=name, source=source, status="inapplicable", assumptions=why)


def _levieil_fouque(p: FirekiteParameters) -> Cost:
    name, source = "levieil_fouque", f"{PAPER}, Section 4.3"
    if p.output_bits <= p.m:
        return _inapplicable(name, source, "It needs m + 1 bits of a block.")
    bits, blocks = levieil_fouque.security(p.m, p.n, p.k)
    width = p.m // blocks
    return _cost(
        name=name,
        source=source,
        log2_time=bits,
        log2_memory=width + math.log2(p.m),
        log2_samples=max(levieil_fouque.log2_queries(p.m, p.n, p.k, blocks), width + math.log2(blocks)),
        assumptions="The paper's own figure, by a formula fitted to its tables: the Walsh-Hadamard phase, for one "
        "parity check. The paper names no unit, and we read its operations as bit operations.",
        details={"blocks": blocks, "block_bits": width},
    )


def _cheapest_tree(p: FirekiteParameters, depths: Iterable[int]) -> Tree | None:
    trees = filter(None, (smallest_tree(p, depth, p.output_bits, JMN_MARGIN) for depth in depths))
    return min(trees, key=lambda tree: tree.log2_word_operations, default=None)


def _birthday(name: str, source: str, tree: Tree | None, assumptions: str) -> Cost:
    if not tree:
        return _inapplicable(name, source, "Blocks are too short or too noisy to tell a light sum from a random one.")
    return _cost(
        name=name,
        source=source,
        log2_time=tree.log2_word_operations,
        log2_memory=math.log2(tree.entries * tree.bits),
        log2_samples=math.log2(tree.entries),
        unit=f"{WORD_BITS}-bit word operations",
        log2_bits_per_unit=math.log2(WORD_BITS),
        assumptions=f"{assumptions} {WORDS}",
        details={"blocks_in_a_sum": 2**tree.depth, "c": tree.c, "light_sums": round(2 ** min(tree.log2_hits, 64), 1)},
    )


def _jmn_key_recovery(p: FirekiteParameters, tree: Tree | None) -> Cost:
    name = "jmn_key_recovery"
    if not tree:
        return _birthday(name, JMN, None, "")
    sums = p.m / (2**tree.depth - 1)  # the blocks of a light sum span one dimension less than their number
    clean = p.output_bits * (1 - levieil_fouque.noise_rate(p.n, p.k)) ** (sums * 2**tree.depth)
    if clean <= p.m:
        why = (
            f"In our reconstruction, about {clean:.0f} columns are free of noise in all the sums that it needs, and "
            "more than m must be. The published attack may reach further."
        )
        return _inapplicable(name, JMN, why)
    whole = smallest_tree(p, tree.depth, tree.bits, JMN_MARGIN, hits=sums)
    more = f"; a tree that gives them all has 2^{whole.log2_word_operations:.2f} word operations" if whole else ""
    counted = f"It is charged one tree, as the published figure implies. It needs about {sums:.0f} light sums{more}."
    return _birthday(name, JMN, tree, f"{RECONSTRUCTION} {counted}")


def _multi_block(name: str, p: FirekiteParameters, counts: Iterable[int]) -> Cost:
    if p.matrix == "random":
        return _inapplicable(name, OURS, "It needs the rows of M to be rotations of one another.")
    if not (plan := cheapest_multi_block(p, counts)):
        return _inapplicable(name, OURS, f"Its window does not fit in a block of {p.output_bits} bits.")
    if plan.blocks > 3:
        basis, run = "extrapolated", "Extrapolated: with more than three blocks, no key recovery has been run."
    elif plan.blocks == 3:
        basis, run = "extrapolated", "Extrapolated from toy sizes, at which firekite-three-block runs it."
    elif plan.log2_trials > RUNNABLE_LOG2_TRIALS:
        basis, run = "extrapolated", "Extrapolated from smaller sets, on which firekite-two-block runs it."
    else:
        basis, run = "within-reach", "Modelled; firekite-two-block can make this many trials."
    data = max(plan.log2_data, math.log2(COMPLETION_BLOCKS), math.log2(DECODED_BLOCKS) - log2_clean(p, p.m))
    return _cost(
        name=name,
        source=OURS,
        log2_time=plan.log2_bit_operations,
        log2_memory=data + math.log2(p.output_bits),
        log2_samples=data,
        assumptions=f"Key recovery. {run} A trial on L windows of T bits counts as 2 L T^2 bit operations, those of a "
        "plain order basis.",
        details={
            "blocks": plan.blocks,
            "window": plan.window,
            "log2_trials": round(plan.log2_trials, 2),
            "basis": basis,
        },
    )


def _rank_test(p: FirekiteParameters) -> Cost:
    """With m + 1 blocks the relation has degree zero, so the matrix needs no structure."""
    name, source, plan = "rank_test", "Gaussian elimination", MultiBlock(p, p.m + 1)
    if not plan.fits:
        return _inapplicable(name, source, f"It needs {plan.window} bits of a block.")
    return _cost(
        name=name,
        source=source,
        log2_time=plan.log2_trials + math.log2(plan.blocks**2 * plan.window),
        log2_memory=plan.log2_data + math.log2(p.output_bits),
        log2_samples=plan.log2_data,
        assumptions="Distinguisher, modelled and not run: m + 1 windows that are free of noise are linearly dependent.",
        details={"window": plan.window, "log2_trials": round(plan.log2_trials, 2)},
    )


def _generic(p: FirekiteParameters) -> list[Cost]:
    key_bits, round_cost = (min(p.b, p.n + p.m - 1) if p.matrix == "ring" else p.key_bits), math.log2(p.m * p.n)
    # Two rounds lead to the same state if their v agree and all their noise falls on the output.
    cycle = (min(p.state_bits, p.m - 2 * p.k * math.log2(p.alpha)) + math.log2(math.pi / 2)) / 2
    return [
        _cost(
            name="state_cycle",
            source="the birthday bound for a random function",
            log2_time=cycle + math.log2(p.n),
            log2_memory=math.log2(p.n),
            log2_samples=cycle,
            assumptions="Distinguisher, modelled: the keystream repeats once the state does. Comparing a block "
            "counts as n bit operations.",
        ),
        _cost(
            name="exhaustive_search",
            source="generic",
            log2_time=key_bits - 1 + round_cost + math.log2(p.warm_up_rounds + 1),
            log2_memory=math.log2(key_bits),
            log2_samples=max(0, math.log2(key_bits / p.output_bits)),
            assumptions="The nonce is known, and a round counts as m n bit operations.",
        ),
    ]


def _decoding(p: FirekiteParameters) -> Cost:
    name, source = "prange", "Prange's information-set decoding"
    if p.output_bits <= p.m:
        cost = _inapplicable(name, source, "It needs more than m bits of a block.")
    else:
        eliminations = -log2_clean(p, p.m)
        cost = _cost(
            name=name,
            source=source,
            log2_time=eliminations + math.log2(p.m**3 + p.m * p.output_bits),
            log2_memory=math.log2(p.m * p.output_bits),
            log2_samples=0,
            assumptions="Finds one round's v. An elimination and its check count as m^3 + m d bit operations, for a "
            "block of d bits.",
            details={"log2_eliminations": round(eliminations, 2)},
        )
    return cost.model_copy(update={"conditional": "the matrix M is known, which in Firekite is the key"})


class FirekiteKeystream(FirekiteParameters, Problem):
    """To tell the keystream under one key and nonce from random bits, or to find the key."""

    def costs(self, model: CostModel) -> list[Cost]:
        tree = _cheapest_tree(self, range(1, JMN_DEPTH + 1))
        deeper = _cheapest_tree(self, range(JMN_DEPTH + 1, MAX_DEPTH + 1))
        beyond = "Extrapolated: the same distinguisher with sums of 16 blocks or more, which we ran at toy size only."
        return [
            _levieil_fouque(self),
            _birthday("jmn_distinguisher", JMN, tree, RECONSTRUCTION),
            _jmn_key_recovery(self, tree),
            _birthday("birthday_deeper", f"our extension of {JMN}", deeper, beyond),
            _multi_block("two_block", self, [2]),
            _multi_block("three_block", self, [3]),
            _multi_block("multi_block", self, range(4, max(4, self.m) + 1)),
            _rank_test(self),
            *_generic(self),
            _decoding(self),
        ]

    def remarks(self) -> list[str]:
        remarks = [f"A sample is a block of {self.output_bits} bits. The paper sets no limit on their number."]
        if published := JMN_PUBLISHED_KEY_RECOVERY.get((self.m, self.n, self.k)):
            remarks.append(f"The key recovery of ePrint 2022/148 is published at 2^{published} for this set.")
        return remarks
